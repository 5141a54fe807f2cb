// The options of each kind of action. The compiler refuses a field of a kind's schema that has no row here.
import type { Action, ActionOf } from '../action'
import { DEFAULT_KEEP } from '../actions/backup'
import { msg } from '../messages/text'
import type { Option, Paths } from './option'

type Table<Kind extends Action['kind']> = Record<Paths<Omit<ActionOf<Kind>, 'kind'>, 'keep'>, Option>

const VARIABLES: Record<'env' | 'secret', Option> = {
  env: {
    type: 'variables',
    label: msg('Variables'),
    flag: ['--env <name[=value]>', msg('a variable; a bare name takes its value from here')],
  },
  secret: { type: 'words', label: msg('Secret'), flag: false },
}

const reminder: Table<'reminder'> = {
  message: {
    type: 'text',
    label: msg('Message'),
    flag: ['--message <text>', msg('the text under its name')],
    placeholder: msg('Optional'),
  },
  sound: { type: 'switch', label: msg('Play a sound'), flag: ['--sound', msg('play a sound')] },
  nagEvery: {
    type: 'duration',
    label: msg('Repeat until done, every'),
    flag: ['--nag <duration>', msg('alert again at this interval until it is answered')],
    placeholder: msg('Never'),
  },
  link: {
    type: 'word',
    label: msg('Link to open'),
    flag: ['--link <url>', msg('a page to open from it')],
    placeholder: 'https://',
  },
  warnBefore: {
    type: 'durations',
    label: msg('Early reminder'),
    flag: ['--warn-before <duration>', msg('also give notice this long ahead: 7d or 7d,1h')],
  },
  warnByClock: {
    type: 'switch',
    label: msg('Early reminders keep their time of day when the clocks change'),
    flag: false,
    isOffered: () => false,
  },
  urgent: {
    type: 'switch',
    label: msg('Urgent'),
    flag: ['--urgent', msg('alert in quiet hours too')],
    hint: msg('It rings during quiet hours too.'),
  },
  keepOffPhone: {
    type: 'switch',
    label: msg('Keep off my phone'),
    flag: ['--keep-off-phone', msg('send it to no phone or other channel')],
    hint: msg('It rings on this computer alone.'),
  },
  timer: { type: 'duration', label: msg('Timer'), flag: false },
}

const script: Table<'script'> = {
  command: {
    type: 'command',
    label: msg('Command'),
    flag: ['--command <command>', msg('run this in your shell')],
    placeholder: 'git -C ~/notes push',
  },
  cwd: {
    type: 'folder',
    label: msg('Working folder'),
    flag: ['--cwd <folder>', msg('its working folder (your home by default)')],
    placeholder: msg('Your home folder'),
  },
  shell: {
    type: 'file',
    label: msg('Shell'),
    flag: ['--shell <program>', msg('another shell')],
    placeholder: msg('Your own shell'),
  },
  ...VARIABLES,
  notSecret: { type: 'words', label: msg('Not a secret'), flag: false },
  stdin: { type: 'input', label: msg('Standard input'), flag: ['--stdin <text>', msg('its standard input')] },
  warningExitCodes: {
    type: 'numbers',
    label: msg('Exit statuses that are warnings'),
    flag: ['--warning-exit <codes>', msg('exit statuses that are a warning: 23,24')],
    placeholder: msg('None'),
  },
  shards: {
    type: 'values',
    label: msg('Shards'),
    flag: ['--shard <value>', msg('one run for each value, in TICKWHEEL_SHARD')],
    hint: msg('One run for each line, as TICKWHEEL_SHARD.'),
  },
}

const backup: Table<'backup'> = {
  sources: {
    type: 'folders',
    label: msg('Folders to back up'),
    flag: ['--source <folder>', msg('a folder to back up')],
  },
  destination: {
    type: 'folder',
    label: msg('Destination'),
    flag: [
      '--destination <folder>',
      msg('where its snapshots go; for restic, also an address such as sftp:host:/folder'),
    ],
  },
  engine: {
    type: 'word',
    label: msg('Engine|of a backup'),
    flag: [
      '--engine <name>',
      msg('folders (plain files, the default) or restic (encrypted; needs --env RESTIC_PASSWORD)'),
    ],
  },
  exclude: {
    type: 'values',
    label: msg('Leave out'),
    flag: ['--exclude <pattern>', msg('files to leave out, such as node_modules')],
    placeholder: 'node_modules',
    hint: msg('One path or pattern a line, such as *.tmp.'),
  },
  excludeCaches: {
    type: 'switch',
    label: msg('Leave out caches'),
    flag: ['--exclude-caches', msg('leave out folders that hold a CACHEDIR.TAG')],
  },
  uploadLimit: {
    type: 'number',
    label: msg('Upload limit'),
    flag: ['--upload-limit <size>', msg('for restic, the most to send in a second, such as 2MB')],
  },
  'keep.last': {
    type: 'number',
    label: msg('Newest snapshots kept'),
    flag: ['--keep-last <n>', msg('how many of the newest snapshots to keep')],
  },
  'keep.hourly': {
    type: 'number',
    label: msg('Hourly snapshots kept'),
    flag: ['--keep-hourly <n>', msg('how many hourly snapshots to keep')],
  },
  'keep.daily': {
    type: 'number',
    label: msg('Daily snapshots kept'),
    flag: ['--keep-daily <n>', msg('how many daily snapshots to keep')],
  },
  'keep.weekly': {
    type: 'number',
    label: msg('Weekly snapshots kept'),
    flag: ['--keep-weekly <n>', msg('how many weekly snapshots to keep')],
  },
  'keep.monthly': {
    type: 'number',
    label: msg('Monthly snapshots kept'),
    flag: ['--keep-monthly <n>', msg('how many monthly snapshots to keep')],
  },
  'keep.deleted': {
    type: 'duration',
    label: msg('Deleted files kept for'),
    flag: ['--keep-deleted <duration>', msg('how long deleted files stay, 90d by default; "never" to not keep them')],
    fallback: DEFAULT_KEEP.deleted,
  },
  ...VARIABLES,
}

export const ACTION_OPTIONS: Record<Action['kind'], Record<string, Option>> = { reminder, script, backup }
