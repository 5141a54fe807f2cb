// Everyday commands against a running engine, each with a small and a large input. Every time is a whole process.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeMixedFiles } from '../backup/corpus'
import type { Product } from '../support/product'
import { growthRow, withinRow, type Row } from './row'
import { cronJobs, medians, quietExpressions, timeMs, withProduct } from './tools'

const ROUNDS = 5

type Command = (round: number, product: Product) => string[]

/** In order: `snooze` needs what `run` puts in the inbox. */
const WITH_JOBS: Record<string, Command> = {
  'done, before it is due': (round) => ['done', `Job ${round}`],
  move: (round) => ['move', `Job ${round + 5}`, '+10m'],
  'run, a reminder': (round) => ['run', `Job ${round + 10}`],
  snooze: (round) => ['snooze', `Job ${round + 10}`, 'tomorrow 9am'],
  undo: () => ['undo'],
  'add, a timer': (round) => ['add', `tea${round} in 90 min`],
  'timer pause': (round) => ['timer', 'pause', `tea${round}`],
  'add, a line that raises a question': (round) => ['add', `opera${round} friday at 7`],
  'list --finished': () => ['list', '--finished'],
  'status --check': () => ['status', '--check'],
  'add, with steps before and after': (round) => [
    'add',
    `--name=S${round}`,
    '--manual',
    '--command=true',
    '--run-before=true',
    '--run-after=true',
  ],
  'run --env': (round) => ['run', `S${round}`, '--env', 'A=1'],
  'add, a line in Chinese': (round) => ['add', `每周三下午3点开第${round}组的会`],
  'add, a lunar date': (round) => ['add', `每年农历八月十五晚上8点赏月${'啦'.repeat(round)}`],
  'add --on-change': (round, { folder }) => [
    'add',
    `--name=W${round}`,
    '--on-change',
    folder,
    '--match=*.x',
    '--command=true',
  ],
  notify: (round) => ['notify', `Notice ${round}`],
  'channels add': (round) => ['channels', 'add', `channel${round}`, '--command', 'true'],
  'completion of a job’s name': () => ['completion-request', 'bash', 'complete', '--', 'run', 'Job 21'],
}

const WITH_FILES: Record<string, Command> = {
  backups: () => ['backups'],
  snapshots: () => ['snapshots', 'Docs'],
  'snapshots --changes': () => ['snapshots', 'Docs', '--changes'],
  'snapshots --find': () => ['snapshots', 'Docs', '--find', 'number 77.'],
  'snapshots --deleted': () => ['snapshots', 'Docs', '--deleted'],
  'restore --deleted': (round) => ['restore', 'Docs', '--deleted', `--to=deleted${round}`],
  versions: () => ['versions', 'Docs', 'folder 0/folder 0/folder 0/document number 0.dat'],
  'restore, one file': (round) => [
    'restore',
    'Docs',
    'folder 0/folder 0/folder 0/document number 0.dat',
    `--to=out${round}`,
  ],
}

const SCHEDULERS: Record<string, (index: number) => Record<string, string>> = {
  'systemd timers': (index) => ({
    timer: `[Timer]\nOnCalendar=Mon..Fri ${index % 24}:${index % 60}\n`,
    service: `[Service]\nExecStart=/bin/echo ${index}\n`,
  }),
  'launchd lists': (index) => ({
    plist: `<?xml version="1.0"?><plist version="1.0"><dict><key>Label</key><string>job${index}</string>
      <key>Program</key><string>/bin/true</string><key>StartInterval</key><integer>${600 + index}</integer></dict></plist>`,
  }),
  'Task Scheduler tasks': (index) => ({
    xml: `<Task xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task"><Triggers><CalendarTrigger>
      <StartBoundary>2027-01-01T09:00:00</StartBoundary><ScheduleByDay><DaysInterval>${(index % 9) + 1}</DaysInterval>
      </ScheduleByDay></CalendarTrigger></Triggers><Actions><Exec><Command>job${index}.exe</Command></Exec></Actions></Task>`,
  }),
}

function timed(product: Product, args: string[], expected: string = ''): Promise<number> {
  return timeMs(async () => {
    const { status, stdout, stderr } = await product.run(args)
    if (status !== 0 || !stdout.includes(expected))
      throw new Error(`tickwheel ${args[0]} failed: ${stderr}${stdout.slice(-300)}`)
  })
}

async function timesOf(product: Product, commands: Record<string, Command>): Promise<number[]> {
  await product.serve()
  const samplers = Object.values(commands).map((command) => {
    let round = 0
    return () => timed(product, command(round++, product))
  })
  return medians(ROUNDS, ...samplers)
}

function withJobs(count: number): Promise<number[]> {
  return withProduct(cronJobs(quietExpressions(count)), (product) => timesOf(product, WITH_JOBS))
}

function withFiles(count: number): Promise<number[]> {
  return withProduct([], async (product) => {
    const [source, drive] = ['Documents', 'drive'].map((name) => join(product.folder, name))
    const paths = writeMixedFiles(source, count, () => 100)
    mkdirSync(drive)
    await product.json(['add', '--name=Docs', '--manual', '--source', source, '--destination', drive, '--keep-last=5'])
    for (let snapshot = 0; snapshot < 5; snapshot++) {
      paths.forEach((path, index) => index % 100 === snapshot && appendFileSync(path, 'edit'))
      paths.forEach((path, index) => index % 1000 === 50 + snapshot && rmSync(path))
      await product.json(['run', 'Docs'])
    }
    return timesOf(product, WITH_FILES)
  })
}

function importing(filesOf: (typeof SCHEDULERS)[string], count: number): Promise<number> {
  return withProduct([], async (product) => {
    const files = Array.from({ length: count }, (_, index) => {
      for (const [ending, text] of Object.entries(filesOf(index)))
        writeFileSync(join(product.folder, `job${index}.${ending}`), text)
      return `job${index}.${Object.keys(filesOf(index))[0]}`
    })
    await product.serve()
    return timed(product, ['import', ...files], `Imported ${count} jobs`)
  })
}

export async function measure(): Promise<Row[]> {
  const [few, many] = [await withJobs(25), await withJobs(10_000)]
  const rows = Object.keys(WITH_JOBS).map((name, at) =>
    withinRow(`${name}: 10,000 jobs`, [many[at], few[at]], '25 jobs', 2),
  )
  const [small, large] = [await withFiles(10_000), await withFiles(100_000)]
  for (const [at, name] of Object.keys(WITH_FILES).entries())
    rows.push(growthRow(`${name}: 5 snapshots of 10,000 and 100,000 files`, [small[at], large[at]]))
  for (const [name, filesOf] of Object.entries(SCHEDULERS))
    rows.push(growthRow(`import: 50 and 500 ${name}`, [await importing(filesOf, 50), await importing(filesOf, 500)]))
  return rows
}
