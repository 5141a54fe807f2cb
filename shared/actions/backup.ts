import * as v from 'valibot'
import type { DriveMark } from '../backups/drive-mark'
import { durationMs } from '../duration'
import * as field from '../fields'
import { t } from '../messages/say'
import { list, msg, size, type Text } from '../messages/text'
import { because } from '../validate'
import type { ActionKind, ActionPath } from './kind'

export const MOST_KEPT = 10_000
const kept = v.optional(field.wholeNumber(0, MOST_KEPT))

export const keepSchema = v.strictObject({
  last: kept,
  hourly: kept,
  daily: kept,
  weekly: kept,
  monthly: kept,
  /** How long the last content of a deleted or emptied file stays, whatever the other rules say. */
  deleted: v.optional(v.union([field.positiveDuration, v.literal(false)])),
})
export type Keep = v.InferOutput<typeof keepSchema>

export const COUNTING_RULES = ['last', 'hourly', 'daily', 'weekly', 'monthly'] as const
export type CountingRule = (typeof COUNTING_RULES)[number]

const BACKUP_ENGINES = ['folders', 'restic'] as const
export type BackupEngineName = (typeof BACKUP_ENGINES)[number]

const fields = v.strictObject({
  kind: v.literal('backup'),
  sources: v.pipe(field.list(field.path), v.minLength(1, because(msg('Choose at least one folder to back up.')))),
  /** A folder, or for restic also the address of a repository. */
  destination: field.path,
  exclude: v.optional(field.list(field.path)),
  /** Leaves out each folder that its program has marked with a `CACHEDIR.TAG` file. */
  excludeCaches: v.optional(v.boolean()),
  /** Bytes a second, for restic, which counts in whole kibibytes. */
  uploadLimit: v.optional(field.wholeNumber(1024, Number.MAX_SAFE_INTEGER)),
  keep: v.optional(keepSchema),
  /** `folders` by default. */
  engine: v.optional(v.picklist(BACKUP_ENGINES)),
  ...field.variables,
})
export type BackupAction = v.InferOutput<typeof fields>

/** What is stored with a job's snapshots, so that a job which goes on with them keeps and leaves out the same. */
export const settingsSchema = v.object({
  keep: keepSchema,
  /** Absent where the list was too long to store. */
  exclude: fields.entries.exclude,
  excludeCaches: fields.entries.excludeCaches,
})
export type Settings = v.InferOutput<typeof settingsSchema>

export const PASSWORD_VARIABLE = 'RESTIC_PASSWORD'
export const PASSWORD_SOURCES = [PASSWORD_VARIABLE, 'RESTIC_PASSWORD_FILE', 'RESTIC_PASSWORD_COMMAND']

/** By the start of an address: the variables that hold the name and the password for its server. */
export const LOGIN_VARIABLES: Record<string, [name: string, password: string] | undefined> = {
  rest: ['RESTIC_REST_USERNAME', 'RESTIC_REST_PASSWORD'],
  s3: ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'],
}

const ADDRESS = /^\s*(sftp|rest|s3|b2|azure|gs|swift|rclone|https?(?=:\/\/)):/i
/** Keys are pasted unescaped, so a password reaches to the last `@`. Digits and a slash are a port. */
const LOGIN = /^(\w+:(?:(?:https?:)?\/\/)?)(?!(?:https?:)?\/\/)([^/:]*)(?::(?!\d+\/)(.*))?@/s
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/

/** The kind of server that a destination names, such as `sftp`. A folder has none. */
export function schemeOf(destination: string): string | undefined {
  return ADDRESS.exec(destination)?.[1]?.toLowerCase()
}

/** The server's name in an address, or else its bucket's. */
export function hostOf(address: string): string {
  return /^\w+:(?:(?:https?:)?\/\/)?(?:[^/]*@)?(\[.*?\]|[^/:]+)/.exec(address)?.[1] ?? address
}

export function engineOf({ engine = 'folders' }: Pick<BackupAction, 'engine'>): BackupEngineName {
  return engine
}

/**
 * The drives that a job's runs use, given those that were approved for it. A server has no marker file, and is known
 * by its address.
 */
export function markOf({ destination }: BackupAction, drives: Record<string, DriveMark> = {}): DriveMark | undefined {
  return schemeOf(destination) ? { id: destination, label: hostOf(destination) } : drives[destination]
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

/** Moves a name and password out of the address, which is shown and exported, into variables, which can be secret. */
export function withLoginApart<Action extends Pick<BackupAction, 'destination' | 'env' | 'secret'>>(
  action: Action,
): Action {
  const scheme = schemeOf(action.destination)
  if (!scheme) return action
  const destination = action.destination.trim().replace(/^\w+/, scheme)
  const [variables, login] = [LOGIN_VARIABLES[scheme], LOGIN.exec(destination)]
  if (!variables || !login) return { ...action, destination }
  const [whole, start, name = '', password] = login
  const env = { ...action.env, [variables[0]]: unescaped(name) }
  // A name that stands alone is a token.
  const rest =
    password === undefined
      ? { env, secret: { ...action.secret, [variables[0]]: true } }
      : { env: { ...env, [variables[1]]: unescaped(password) } }
  return { ...action, ...rest, destination: start + destination.slice(whole.length) }
}

function has({ env = {} }: BackupAction, name: string): boolean {
  return env[name] !== undefined && env[name] !== ''
}

/** No message quotes the address, since the fault may be a password in it. */
function addressProblem(action: BackupAction): Text | undefined {
  const { destination } = action
  const scheme = schemeOf(destination)
  if (!scheme) return undefined
  if (engineOf(action) !== 'restic')
    return msg('Only the restic engine can back up to a server. Choose it, or a folder.')
  if (scheme.startsWith('http'))
    return msg('Start the address with the kind of server: rest:https://… or s3:https://….')
  if (scheme === 'rest' && !/^rest:https?:\/\/[^/]/.test(destination))
    return msg('Write a REST address as rest:https://host/folder.')
  if (scheme !== 'sftp')
    return /[?=]|:.*:(?!\d+\/).*@/.test(destination.replace(/:https?:/, ':'))
      ? msg('An address is shown and exported, so it cannot hold keys or settings. Give those as variables.')
      : undefined
  if (/^sftp:(?:\/\/)?[^/:@]*:(?!\d*\/).*@/.test(destination))
    return msg('SFTP takes no password in its address. Set up an SSH key for the server.')
  return /^sftp:(?:\/\/[^/]+\/|[^/]+:)./.test(destination)
    ? undefined
    : msg('Write an SFTP address as sftp:user@host:/folder.')
}

function variablesProblem(action: BackupAction): Text | undefined {
  if (engineOf(action) !== 'restic')
    return Object.keys(action.env ?? {}).some((name) => name.startsWith('RESTIC_'))
      ? msg('Only the restic engine encrypts. Choose it, or remove the variables for restic.')
      : undefined
  if (!PASSWORD_SOURCES.some((name) => has(action, name)))
    return msg('An encrypted backup needs a password, in the variable RESTIC_PASSWORD.')
  if (has(action, 'RESTIC_REPOSITORY') || has(action, 'RESTIC_REPOSITORY_FILE'))
    return msg('Give the repository as the destination, and not as a variable.')
  const hasKeys = LOGIN_VARIABLES.s3!.every((name) => has(action, name)) || has(action, 'AWS_PROFILE')
  return schemeOf(action.destination) === 's3' && !hasKeys
    ? msg('S3 needs the variables AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.')
    : undefined
}

function limitProblem(action: BackupAction): Text | undefined {
  return action.uploadLimit !== undefined && engineOf(action) !== 'restic'
    ? msg('Only the restic engine can limit its upload. Choose it, or remove the limit.')
    : undefined
}

function refusing(
  key: 'destination' | 'env' | 'uploadLimit',
  problemOf: (action: BackupAction) => Text | undefined,
): v.BaseValidation<BackupAction, BackupAction, v.BaseIssue<unknown>> {
  const message = (issue: v.CheckIssue<BackupAction>): string => because(problemOf(issue.input)!)(issue)
  return v.forward(
    v.check((action: BackupAction) => !problemOf(action), message),
    [key],
  )
}

export const backupSchema = v.pipe(
  fields,
  v.transform((action): BackupAction => withLoginApart(action)),
  refusing('destination', addressProblem),
  refusing('env', variablesProblem),
  refusing('uploadLimit', limitProblem),
)

/** The retention of a backup that names none. */
export const DEFAULT_KEEP = { last: 3, hourly: 24, daily: 30, weekly: 13, monthly: 60, deleted: '90d' } as const

/** All the rules as they apply. Once an action names a counting rule, those that it does not name keep nothing. */
export function keepOf({ keep = {} }: { keep?: Keep }): Required<Keep> {
  const { deleted = DEFAULT_KEEP.deleted, ...counts } = keep
  if (Object.values(counts).every((count) => count === undefined)) return { ...DEFAULT_KEEP, deleted }
  const { last = 0, hourly = 0, daily = 0, weekly = 0, monthly = 0 } = counts
  return { last, hourly, daily, weekly, monthly, deleted }
}

export function deletedMs({ deleted = DEFAULT_KEEP.deleted }: Keep): number {
  return deleted === false ? 0 : durationMs(deleted)
}

/** Whether the rules may ever remove something that the earlier ones would have kept. Unknown ones may keep anything. */
export function mayKeepLess(keep: Keep, earlier: Keep | undefined): boolean {
  if (!earlier) return true
  return deletedMs(keep) < deletedMs(earlier) || COUNTING_RULES.some((rule) => (keep[rule] ?? 0) < (earlier[rule] ?? 0))
}

export const backup: ActionKind<BackupAction> = {
  label: msg('Backup'),
  takesWorker: true,
  needsApproval: true,
  // Two runs of one job would work in the same folder.
  allowsOverlap: false,
  overdueAfter: '3d',

  summary: ({ sources, destination }) =>
    msg('{sources} to {destination}', { sources: list(sources, 'commas'), destination }),
  facts: ({ sources, destination, exclude = [], excludeCaches, uploadLimit, engine, env = {} }) => [
    { label: msg('Backs up'), values: sources },
    { label: msg('To'), values: destination },
    { label: msg('Leaves out'), values: excludeCaches ? [...exclude, t('caches')] : exclude },
    {
      label: msg('Upload limit'),
      values: uploadLimit ? t('{bytes} a second', { bytes: size(uploadLimit) }) : undefined,
    },
    { label: msg('Encrypted by'), values: engine === 'restic' ? engine : undefined },
    {
      label: msg('Variables'),
      values: Object.entries(env).map(([name, value]) => `${name}=${value ?? t('(secret)')}`),
    },
  ],
  paths: ({ sources, destination }) => [
    ...sources.map((path, index): ActionPath => ({ path, field: `sources.${index}`, is: 'file-or-folder' })),
    ...(schemeOf(destination) ? [] : [{ path: destination, field: 'destination', is: 'drive' } as const]),
  ],
  needsNetwork: ({ destination }) => schemeOf(destination) !== undefined && !LOOPBACK.test(hostOf(destination)),
  variables: ({ env, secret }) => ({ env, secret }),
  shards: () => [],
}
