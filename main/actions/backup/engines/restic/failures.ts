// Why restic failed, in words that say what to do. Since 0.17 its exit status names some causes. Before that, and for
// the rest, only its messages do, which are always in English.
import { hostOf, schemeOf } from '../../../../../shared/actions/backup'
import { msg, type Text } from '../../../../../shared/messages/text'
import { Failure } from '../../../../../shared/problem'
import { shortened } from '../../../../../shared/words'
import { REFUSED } from '../../errors'

const DETAIL_LENGTH = 300
/** restic's pauses between tries reach ten seconds after about half a minute. Left alone, it goes on for minutes. */
const LONG_PAUSE = /retrying after (?:\d+m\d|[1-5]\d[.s])/

const CONNECTION_ERROR =
  /connection (?:refused|reset|lost|closed|timed out)|broken pipe|no such host|could not resolve hostname|(?:network|host) is (?:unreachable|down)|no route to host|i\/o timeout|handshake timeout|operation timed out|server misbehaving|name resolution|": (?:unexpected )?EOF|ssh command exited|unexpectedly closed|actively refused|forcibly closed/i

export const LOCK_REFUSED = /^Save\(<lock\/|unable to create lock/

/** The first that fits counts, since restic follows most errors with a guess that there is no repository. */
const SIGNS = {
  password: /wrong password or no key found/,
  locked: /repository is already locked/,
  appendOnly: /^Remove\(<(?:snapshot|data|index)\/.*(?:\b403\b|Access Denied)/,
  hostKey: /Host key verification failed/,
  login:
    /Permission denied \(|\b401\b.{0,3}Unauthorized|Unauthorized.{0,3}\b401\b|response \(401\)|Access Key Id|signature we calculated|Stat: Access Denied/i,
  certificate: /x509: /,
  full: /no space left on device|disk quota exceeded|not enough space on the disk|Insufficient Storage/i,
  connection: CONNECTION_ERROR,
  absent:
    /repository does not exist|specified bucket does not exist|unable to open config file: .*(?:does not exist|no such file or directory|cannot find the (?:file|path))/,
}
const STATUSES: Partial<Record<number, Cause>> = { 10: 'absent', 11: 'locked', 12: 'password' }

type Cause = keyof typeof SIGNS | 'silentSsh' | 'other'

interface Ending {
  location: string
  status: number | null
  /** What restic said last, with no secret in it. */
  messages: string[]
  /** The repository had answered before. */
  wasReached: boolean
}

export class ResticFailure extends Failure {
  constructor(
    text: Text,
    readonly reason: Cause,
    readonly messages: string[] = [],
  ) {
    super(text)
  }

  /** Unlike `reason`, this reaches the process that called the engine. */
  get code(): string | undefined {
    return this.reason === 'password' || this.reason === 'login' ? REFUSED : undefined
  }
}

export function failedFor(error: unknown, ...causes: Cause[]): error is ResticFailure {
  return error instanceof ResticFailure && causes.includes(error.reason)
}

export const NOT_INSTALLED = msg(
  'restic is not installed, or is not on the PATH. Install version 0.14 or later: see https://restic.net.',
)

export const APPEND_ONLY = msg('The server only lets snapshots be added, so old ones are the server’s to remove.')

function explain(cause: Cause, { location, messages, wasReached, status }: Ending): Text {
  const host = schemeOf(location) ? hostOf(location) : location
  const said = messages.join('\n')
  const last = messages.findLast((line) => line.startsWith('Fatal:')) ?? messages.at(-1)
  const detail = last
    ? shortened(last.replace(/^Fatal: |\.$/g, ''), DETAIL_LENGTH)
    : msg('exit status {status}', { status: String(status) })
  const holder = /locked (?:exclusively )?by (PID \d+ on \S+)/.exec(said)?.[1] ?? 'restic'
  const texts: Record<Cause, Text> = {
    password: msg('The password is wrong for the repository at {location}. Give the one that it was made with.', {
      location,
    }),
    locked: msg(
      'The repository at {location} is locked by {holder}. If that is no longer at work, its lock goes stale within 30 minutes, and the next run removes it.',
      { location, holder },
    ),
    appendOnly: APPEND_ONLY,
    hostKey: msg('The SSH key of {host} is unknown or has changed. Connect once with ssh, to check and accept it.', {
      host,
    }),
    login: msg('{host} refused the login. Check the name and the password or key for the server.', { host }),
    certificate: msg('The certificate of {host} is not trusted: {detail}.', {
      host,
      detail: /x509: (.*)/.exec(said)?.[1],
    }),
    full: msg('{host} is full. Free some space, or leave some files out.', { host }),
    connection: wasReached
      ? msg('The connection to {host} was lost. Earlier snapshots are whole.', { host })
      : msg('{host} cannot be reached ({cause}). Check the address and the network.', {
          host,
          cause: CONNECTION_ERROR.exec(said)?.[0].replace('": ', '').toLowerCase(),
        }),
    silentSsh: msg('ssh could not open an SFTP session on {host}, and gave no reason. Connect with sftp to see why.', {
      host,
    }),
    absent: msg('There is no restic repository at {location}.', { location }),
    other: msg('restic failed: {detail}.', { detail }),
  }
  return texts[cause]
}

function causeIn({ status, messages }: Ending): Cause {
  const says = (sign: RegExp): boolean => messages.some((line) => sign.test(line))
  // Only ssh knows why a session did not start. restic's own error is about the pipe between the two.
  if (says(/unable to start the sftp session/) && !says(/^subprocess /)) return 'silentSsh'
  const signs = Object.entries(SIGNS) as [Cause, RegExp][]
  return STATUSES[status ?? 0] ?? signs.find(([, sign]) => says(sign))?.[0] ?? 'other'
}

/**
 * Whether this message shows that waiting for restic is of no use. It tries again after any error, also after one that
 * only the user can mend, and since 0.18 for a quarter of an hour.
 */
export function isHopeless(message: string, wasReached: boolean): boolean {
  if (SIGNS.appendOnly.test(message)) return true
  if (!message.includes('retrying after')) return false
  if (LOCK_REFUSED.test(message) && /read-only|\b403\b/.test(message)) return true
  const isOpening = message.includes('(<config/')
  if (isOpening && [SIGNS.login, SIGNS.certificate, SIGNS.absent].some((sign) => sign.test(message))) return true
  if (CONNECTION_ERROR.test(message) && !wasReached) return true
  return (isOpening || CONNECTION_ERROR.test(message)) && LONG_PAUSE.test(message)
}

export function failureOf(ending: Ending): ResticFailure {
  const cause = causeIn(ending)
  return new ResticFailure(explain(cause, ending), cause, ending.messages)
}
