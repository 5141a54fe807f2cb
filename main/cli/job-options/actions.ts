// What the command line adds to the options of each kind of action.
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { Action, ActionOf } from '../../../shared/action'
import { COUNTING_RULES, DEFAULT_KEEP, keepOf, PASSWORD_VARIABLE, schemeOf } from '../../../shared/actions/backup'
import { t } from '../../../shared/messages/say'
import { msg, type Text } from '../../../shared/messages/text'
import { optionsOfAction } from '../../../shared/options/options'
import { shortened } from '../../../shared/words'
import { absolutePath } from '../command'
import { flagsFor, option, type JobOption, type OptionRules } from './option'

interface ActionOptions<Kind> {
  options: JobOption[]
  /** The name of a job that is given none. */
  defaultName(action: Partial<Kind>): string | undefined
  /** Fills in what the options leave unsaid, and returns what the user should know. `before` is absent for a new job. */
  complete?(action: Partial<Kind>, before?: Partial<Kind>): Text | undefined
}

const NAME_LENGTH = 60
const RELATIVE_PROGRAM = /^\s*(\.\.?[\\/]\S+)/

export const OR_NEVER: OptionRules = {
  read: (text) => text !== 'never' && text,
  show: (value) => [String(value || 'never')],
}

function secrecy(secret: boolean): OptionRules {
  const show = (record: object): string[] => Object.entries(record).flatMap(([name, is]) => (is === secret ? name : []))
  return { many: 'record', read: (name) => [name, secret], show }
}

/** 500kB, 2MB or 1.5MiB. Any other text goes on as it is, so that it is refused and not dropped. */
function bytesOf(text: string): unknown {
  const match = /^(\d+(?:\.\d+)?) ?(?:([kmg])(i)?)?b?$/i.exec(text.trim())
  if (!match) return text
  const [, amount, prefix = ' ', binary] = match
  const power = ' kmg'.indexOf(prefix.toLowerCase())
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power)
}

/** Scripts run in the home folder, but `./sync.sh` typed here means the one that is here. */
function anchorCommand(action: Partial<ActionOf<'script'>>, before?: typeof action): Text | undefined {
  if (action.cwd !== undefined || action.command === before?.command) return undefined
  const program = RELATIVE_PROGRAM.exec(action.command ?? '')?.[1]
  if (!program || !existsSync(program)) return undefined
  action.cwd = process.cwd()
  return msg('It runs in {folder}, where {program} is.', { folder: action.cwd, program })
}

function warnOfPassword({ env }: Partial<ActionOf<'backup'>>, before?: Partial<ActionOf<'backup'>>): Text | undefined {
  if (typeof env?.[PASSWORD_VARIABLE] !== 'string') return undefined
  return before?.env?.[PASSWORD_VARIABLE] === undefined
    ? msg('Note the password somewhere other than this computer. Nothing can be restored without it.')
    : msg('This does not change the password of an existing repository. "restic key passwd" does.')
}

/** A rule that is left out beside others keeps nothing. So one that was in force, and is left out now, gets its default. */
function completeBackup(action: Partial<ActionOf<'backup'>>, before?: typeof action): Text | undefined {
  const { keep = {} } = action
  if (before?.sources && COUNTING_RULES.some((rule) => keep[rule] !== undefined))
    for (const rule of COUNTING_RULES) if (keepOf(before)[rule] > 0) keep[rule] ??= DEFAULT_KEEP[rule]
  return warnOfPassword(action, before)
}

// prettier-ignore
export const ACTION_OPTIONS: { [Kind in Action['kind']]: ActionOptions<ActionOf<Kind>> } = {
  reminder: {
    defaultName: ({ message }) => message && shortened(message, NAME_LENGTH),
    options: [
      option('--remind', 'action.kind', msg('make it a reminder, which is the default'), { kind: 'reminder', value: 'reminder' }),
      ...flagsFor(optionsOfAction('reminder')),
    ],
  },
  script: {
    defaultName: ({ command }) => command && shortened(command.trim().split('\n')[0] ?? '', NAME_LENGTH),
    complete: anchorCommand,
    options: [
      ...flagsFor(optionsOfAction('script'), { 'action.command': { kind: 'script' } }),
      option('--secret <name>', 'action.secret', msg('keep this variable out of listings, exports and logs'), secrecy(true)),
      option('--not-secret <name>', 'action.secret', msg('show a variable that only looks like a secret'), secrecy(false)),
    ],
  },
  backup: {
    complete: completeBackup,
    defaultName: ({ sources }) => sources?.[0] && t('Back up {folder}', { folder: basename(sources[0]) }),
    options: flagsFor(optionsOfAction('backup'), {
      'action.uploadLimit': { read: bytesOf },
      'action.keep.deleted': OR_NEVER,
      'action.sources': { kind: 'backup' },
      'action.destination': { kind: 'backup', read: (place) => (schemeOf(place) ? place : absolutePath(place)) },
    }),
  },
}

export function actionOptions({ kind }: Pick<Action, 'kind'>): ActionOptions<Action> {
  return ACTION_OPTIONS[kind]
}
