// The options that a job has whatever it does. The compiler refuses a field of the schema that has no row here.
import { actionKind } from '../action'
import { JOB_DEFAULTS, type JobInput } from '../job'
import { msg } from '../messages/text'
import type { Option, Paths } from './option'

/** The part of the editor, and of the help, in which an option stands. */
export type OptionGroup =
  'general' | 'events' | 'missed' | 'running' | 'failures' | 'overdue' | 'conditions' | 'steps' | 'computer'

/** These mean nothing for an action whose runs take no time. */
export const RUN_GROUPS: OptionGroup[] = ['running', 'failures', 'overdue', 'steps']

export interface JobOption extends Option {
  group: OptionGroup
}

type Fields = Omit<JobInput, 'id' | 'name' | 'enabled' | 'schedule' | 'also' | 'action'>

const NONE = msg('None')
const NO_LIMIT = msg('No limit')

export const JOB_OPTIONS: Record<Paths<Fields, 'retry' | 'conditions'>, JobOption> = {
  tags: {
    group: 'general',
    type: 'words',
    label: msg('Tags'),
    flag: ['--tag <tag>', msg('a tag')],
    placeholder: msg('home, money'),
  },
  onlyOn: {
    group: 'computer',
    type: 'names',
    label: msg('Only on these computers'),
    flag: ['--only-on <host>', msg('run it only on the computer of this name')],
    placeholder: msg('Any'),
    hint: msg('One host name a line. Elsewhere it is listed, and does not run.'),
  },
  runBefore: {
    group: 'steps',
    type: 'command',
    label: msg('Command before each run'),
    flag: ['--run-before <command>', msg('run this first; if it fails, the run fails')],
    placeholder: 'pg_dump shop > ~/dumps/shop.sql',
  },
  runAfter: {
    group: 'steps',
    type: 'command',
    label: msg('Command after each run'),
    flag: ['--run-after <command>', msg('run this last, however the run ended, with TICKWHEEL_OUTCOME')],
    hint: msg('It runs however the run ended, which it finds in TICKWHEEL_OUTCOME.'),
  },
  ping: {
    group: 'steps',
    type: 'secret',
    label: msg('Address to ping'),
    flag: ['--ping <url>', msg('tell a monitor such as Healthchecks of each start and end; kept as a secret')],
    placeholder: 'https://hc-ping.com/…',
    hint: msg('A monitor such as Healthchecks then notices when this computer goes silent.'),
  },
  atMostEvery: {
    group: 'events',
    type: 'duration',
    label: msg('At most once in'),
    flag: ['--at-most-every <duration>', msg('skip an event that comes this soon after the last success')],
    placeholder: NO_LIMIT,
    hint: msg('An event that comes sooner is skipped.'),
  },
  missed: {
    group: 'missed',
    type: 'choice',
    label: msg('When times were missed'),
    flag: ['--missed <policy>', msg('for slots missed while closed or asleep: once (the default), skip or all')],
    choices: { once: msg('Catch up once'), skip: msg('Skip them'), all: msg('Catch up on each') },
    fallback: JOB_DEFAULTS.missed,
  },
  lateLimit: {
    group: 'missed',
    type: 'duration',
    label: msg('Skip when later than'),
    flag: ['--late-limit <duration>', msg('a slot later than this is missed')],
    placeholder: NO_LIMIT,
  },
  maxCatchUp: {
    group: 'missed',
    type: 'number',
    label: msg('Catch up at most'),
    flag: ['--max-catch-up <n>', msg('with --missed all, how many at most')],
    fallback: JOB_DEFAULTS.maxCatchUp,
    isOffered: ({ missed }) => missed === 'all',
  },
  overlap: {
    group: 'running',
    type: 'choice',
    label: msg('If it is still running'),
    flag: ['--overlap <policy>', msg('while it still runs: skip (the default), queue, replace or allow')],
    choices: {
      skip: msg('Skip the new run'),
      queue: msg('Queue one run'),
      replace: msg('Stop it and start again'),
      allow: msg('Run both'),
    },
    isChoiceOffered: (value, { action }) => value !== 'allow' || actionKind(action).allowsOverlap,
    fallback: JOB_DEFAULTS.overlap,
  },
  priority: {
    group: 'running',
    type: 'number',
    label: msg('Priority'),
    flag: ['--priority <n>', msg('from -100 to 100; higher gets a worker first')],
    fallback: JOB_DEFAULTS.priority,
    hint: msg('From -100 to 100. Higher starts first.'),
  },
  keepAwake: {
    group: 'running',
    type: 'switch',
    label: msg('Keep the computer awake while it runs'),
    flag: ['--keep-awake', msg('keep the machine awake during a run')],
  },
  'retry.times': {
    group: 'failures',
    type: 'number',
    label: msg('Retries'),
    flag: ['--retry <n>', msg('tries after a failed first one')],
    placeholder: NONE,
    missing: msg('Give the number of retries, or clear their waits.'),
  },
  'retry.delay': {
    group: 'failures',
    type: 'duration',
    label: msg('First retry after'),
    flag: ['--retry-delay <duration>', msg('the wait before the first retry')],
    fallback: JOB_DEFAULTS.retry.delay,
  },
  'retry.factor': {
    group: 'failures',
    type: 'number',
    label: msg('Multiply each wait by'),
    flag: ['--retry-factor <n>', msg('each wait is this many times the one before')],
    fallback: JOB_DEFAULTS.retry.factor,
    isOffered: ({ retry }) => retry !== undefined,
  },
  'retry.maxDelay': {
    group: 'failures',
    type: 'duration',
    label: msg('Longest wait'),
    flag: ['--retry-max-delay <duration>', msg('the longest wait')],
    fallback: JOB_DEFAULTS.retry.maxDelay,
    isOffered: ({ retry }) => retry !== undefined,
  },
  timeout: {
    group: 'failures',
    type: 'duration',
    label: msg('Timeout'),
    flag: ['--timeout <duration>', msg('end a run that takes longer')],
    placeholder: NONE,
  },
  alertOn: {
    group: 'failures',
    type: 'choice',
    label: msg('Alert when a run'),
    flag: ['--alert-on <what>', msg('failure (the default), warning, or output for whenever it prints')],
    choices: { failure: msg('Fails'), warning: msg('Fails or warns'), output: msg('Fails, warns or prints anything') },
    fallback: JOB_DEFAULTS.alertOn,
  },
  overdueAfter: {
    group: 'overdue',
    type: 'duration',
    label: msg('Alert when it has not succeeded'),
    flag: ['--overdue-after <duration>', msg('alert when the last success is older; "never" for no alert')],
    missing: msg('Say how long.'),
  },
  'conditions.mainsPower': {
    group: 'conditions',
    type: 'switch',
    label: msg('On mains power'),
    flag: ['--needs-power', msg('mains power')],
  },
  'conditions.network': {
    group: 'conditions',
    type: 'switch',
    label: msg('Connected to a network'),
    flag: ['--needs-network', msg('a network')],
  },
  'conditions.unmetered': {
    group: 'conditions',
    type: 'switch',
    label: msg('The connection is not metered'),
    flag: ['--needs-unmetered', msg('an unmetered connection (Linux and Windows)')],
  },
  'conditions.wifi': {
    group: 'conditions',
    type: 'names',
    label: msg('On one of these Wi-Fi networks'),
    flag: ['--needs-wifi <name>', msg('this Wi-Fi network, or any of several (Linux)')],
    placeholder: msg('Any'),
    hint: msg('One name a line.'),
  },
  'conditions.folders': {
    group: 'conditions',
    type: 'folders',
    label: msg('Drives or folders are present'),
    flag: ['--needs-folder <folder>', msg('this drive or folder')],
    placeholder: NONE,
  },
  'conditions.idleFor': {
    group: 'conditions',
    type: 'duration',
    label: msg('You have been idle for'),
    flag: ['--needs-idle <duration>', msg('no keyboard or mouse for this long')],
    placeholder: msg('Any time'),
  },
  'conditions.check': {
    group: 'conditions',
    type: 'command',
    label: msg('This command succeeds'),
    flag: ['--needs-check <command>', msg('a command that succeeds')],
    placeholder: 'ping -c 1 nas.local',
  },
}
