// The built-in backup beside rsync, restic and borg. Each is started as a command, reads from a warm cache unless
// its row says cold, and is followed by a sync. A restore finds none of the stored bytes in the cache, as on any later day.
// In each round, the peer to beat is the fastest one of that round.
// It needs about 25 GB of disk. BACKUP_SCALE=0.1 gives a quick try on trees a tenth of the size, and
// BACKUP_ROWS=cold measures only the trees whose names match.
import { execFile, spawnSync } from 'node:child_process'
import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readdirSync, renameSync } from 'node:fs'
import { join, relative } from 'node:path'
import { isDeepStrictEqual, promisify } from 'node:util'
import { filesIn } from '../../main/actions/backup/files/trees'
import { nativeLibrary } from '../../main/system/native'
import { writeLargeFiles, writeMixedFiles } from '../backup/corpus'
import { canMountExfat, Mounts } from '../backup/mounts'
import { treeOf } from '../backup/support'
import type { Launch, Product } from '../support/product'
import type { Row } from './row'
import { figure, median, timeMs, withProduct } from './tools'

const ROUNDS = 3
const scaled = (count: number): number => Math.ceil(count * Number(process.env.BACKUP_SCALE ?? 1))

interface Shape {
  name: string
  write(folder: string): string[]
  /** The goals were set for this tree, so it gets several rounds. The others get one. */
  hasGoals?: boolean
  disk?: keyof typeof DISKS
}

/** Mounted in a namespace of the benchmark's own. `image` is a path that is free for the disk's backing. */
const DISKS = {
  exfat: {
    needs: 'root and exfat-fuse',
    isThere: () => canMountExfat,
    mount: (mounts: Mounts, disk: string, image: string) => mounts.exfat(disk, image, '3G'),
  },
  // As on a USB disk or a share, every question about a file is a trip to the drive.
  slow: {
    needs: 'root and bindfs',
    isThere: () => canMountExfat && isInstalled('bindfs'),
    mount(mounts: Mounts, disk: string, image: string) {
      mkdirSync(image)
      const options = 'attr_timeout=0,entry_timeout=0,negative_timeout=0,read-rate=40M,write-rate=40M'
      mounts.mount(disk, '-t', 'fuse.bindfs', '-o', options, image)
    },
  },
  // It holds the source too, and is mounted anew before each run, which empties its caches and nobody else's.
  cold: {
    needs: 'root',
    isThere: () => canMountExfat,
    mount(mounts: Mounts, disk: string, image: string) {
      if (!existsSync(image)) mounts.run('mkfs.ext4', '-q', '-E', 'lazy_itable_init=0', image, '4G')
      mounts.run('dd', `if=${image}`, 'iflag=nocache', 'count=0')
      mounts.mount(disk, '-o', 'loop', image)
    },
  },
}

const SHAPES: Shape[] = [
  { name: `${figure(scaled(40_000))} mixed files`, write: (to) => writeMixedFiles(to, scaled(40_000)), hasGoals: true },
  { name: `${figure(scaled(10_000))} files of 500 B`, write: (to) => writeMixedFiles(to, scaled(10_000), () => 500) },
  { name: `4 files of ${scaled(50)} MB`, write: (to) => writeLargeFiles(to, 4, scaled(50)) },
  {
    name: `${figure(scaled(2000))} mixed files to exFAT`,
    write: (to) => writeMixedFiles(to, scaled(2000)),
    disk: 'exfat',
  },
  {
    name: `${figure(scaled(10_000))} mixed files, cold caches`,
    write: (to) => writeMixedFiles(to, scaled(10_000)),
    disk: 'cold',
  },
  {
    name: `${figure(scaled(10_000))} mixed files to a slow drive`,
    write: (to) => writeMixedFiles(to, scaled(10_000)),
    disk: 'slow',
  },
]

const GOALS = { first: 1.25, unchanged: 4, '1% changed': 2.5, 'top folder renamed': 3, restore: 1.25 }
type Step = keyof typeof GOALS

/** What is unequal in the work. */
const REMARKS: Partial<Record<Step, string>> = { unchanged: ' (the others make a snapshot, and we make none)' }

interface Tool {
  setUp(): Promise<unknown>
  backUp(): Promise<unknown>
  /** Gives where the source's copy is then. */
  restore(to: string): Promise<string>
}

const isInstalled = (program: string): boolean => !spawnSync(program, ['--help']).error
const warm = (folder: string): unknown =>
  spawnSync('find', [folder, '-type', 'f', '-exec', 'cat', '{}', '+'], { stdio: 'ignore' })
const text = (ms: number): string => figure(ms, 'ms')

const POSIX_FADV_DONTNEED = 4
const libc = nativeLibrary(null, { posix_fadvise: 'int int int64 int64 int' })

/** Drops the content of these files from the cache, and nobody else's. */
function cool(folder: string): void {
  for (const path of filesIn(folder)) {
    const fd = openSync(join(folder, path), 'r')
    libc().posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED)
    closeSync(fd)
  }
}

function toolsFor(
  product: Product,
  source: string,
  drive: string,
  mounts: Mounts | undefined,
  hasLinks: boolean,
): Record<string, Tool> {
  const [job, cache] = [`Backup ${Date.now()}`, join(product.folder, 'cache')]
  const env = { ...process.env, RESTIC_PASSWORD: 'bench', RESTIC_CACHE_DIR: cache, BORG_BASE_DIR: cache }
  const run = (command: string[]): Promise<unknown> => {
    const [program, ...args] = mounts?.inside(...command) ?? command
    return promisify(execFile)(program!, args, { env })
  }
  const launch: Launch | undefined = mounts?.launch()
  const [mirror, restic, borg] = ['rsync', 'restic', 'borg'].map((name) => join(drive, name))
  let copies = 0
  let archives = 0
  let replaced = 0
  return {
    ours: {
      setUp: () =>
        product.json(
          ['add', '--name', job, '--manual', '--source', source, '--destination', drive, '--keep-last', '9'],
          launch,
        ),
      backUp: () => product.json(['run', job], launch),
      restore: async (to) => (await product.json(['restore', job, '--to', to], launch), join(to, 'Data')),
    },
    // With no hard links, rsync keeps one mirror and moves aside what it replaces.
    rsync: {
      setUp: () => run(['mkdir', mirror]),
      backUp: () =>
        !hasLinks
          ? run([
              'rsync',
              '-rt',
              '--modify-window=2',
              '--delete',
              `--backup-dir=${mirror}/old ${++replaced}`,
              '-b',
              source,
              `${mirror}/0`,
            ])
          : run([
              'rsync',
              '-a',
              ...(copies ? [`--link-dest=${mirror}/${copies}`] : []),
              source,
              `${mirror}/${++copies}`,
            ]),
      restore: async (to) => (await run(['rsync', '-a', `${mirror}/${copies}/Data`, to]), join(to, 'Data')),
    },
    restic: {
      setUp: () => run(['restic', '-r', restic, 'init']),
      backUp: () => run(['restic', '-q', '-r', restic, 'backup', source]),
      restore: async (to) => (
        await run(['restic', '-q', '-r', restic, 'restore', 'latest', '-t', to]),
        join(to, source)
      ),
    },
    borg: {
      setUp: () => run(['borg', 'init', '-e', 'none', borg]),
      backUp: () => run(['borg', 'create', `${borg}::a${++archives}`, source]),
      restore: async (to) => (
        await run(['env', '-C', to, 'borg', 'extract', `${borg}::a${archives}`]),
        join(to, source)
      ),
    },
  }
}

async function measureShape({ name, write, hasGoals, disk: kind }: Shape, product: Product): Promise<Row[]> {
  const [disk, restored, image] = ['disk', 'restored', 'image'].map((each) => join(product.folder, each))
  const source = join(kind === 'cold' ? disk : product.folder, 'Data')
  mkdirSync(disk)
  const mounts = kind && (await Mounts.open())
  const seen = mounts?.seen(source) ?? source
  const top = (): string => join(seen, readdirSync(seen)[0])
  const shell = (...command: string[]): void =>
    void (mounts ? mounts.run(...command) : spawnSync(command[0], command.slice(1)))
  const rounds: Record<string, Record<string, number>[]> = {}

  try {
    if (kind) DISKS[kind].mount(mounts, disk, image)
    const paths = write(join(seen, 'top')).map((path) => relative(join(seen, 'top'), path))
    for (let round = 0; round < (hasGoals ? ROUNDS : 1); round++) {
      const drive = join(disk, `round ${round}`)
      shell('mkdir', drive)
      const tools = Object.entries(toolsFor(product, source, drive, mounts, kind !== 'exfat')).filter(
        ([tool]) => tool === 'ours' || isInstalled(tool),
      )
      const race = async (step: Step, work: (tool: Tool, name: string) => Promise<unknown>): Promise<void> => {
        const times: Record<string, number> = {}
        for (const [tool, each] of round % 2 ? tools.toReversed() : tools) {
          // Nobody pays for what another left unwritten, or for what the system has dropped from its cache.
          if (step === 'first' || step === 'top folder renamed') warm(source)
          shell('sync')
          if (kind === 'cold') {
            mounts.pull(disk)
            DISKS.cold.mount(mounts, disk, image)
          }
          times[tool] = await timeMs(async () => (await work(each, tool), shell('sync')))
        }
        ;(rounds[step] ??= []).push(times)
      }
      for (const [, tool] of tools) await tool.setUp()
      await race('first', (tool) => tool.backUp())
      await race('unchanged', (tool) => tool.backUp())
      paths.forEach((path, index) => index % 101 === round && appendFileSync(join(top(), path), 'edit'))
      await race('1% changed', (tool) => tool.backUp())
      renameSync(top(), join(seen, `renamed ${round}`))
      await race('top folder renamed', (tool) => tool.backUp())

      // A slow drive's bytes are cached in the folder behind it, and a cold one is mounted anew.
      if (kind !== 'cold') cool(kind === 'slow' ? image : (mounts?.seen(drive) ?? drive))
      let copy = ''
      await race('restore', async (tool, toolName) => {
        const to = join(restored, `${toolName} ${round}`)
        mkdirSync(to, { recursive: true })
        const place = await tool.restore(to)
        if (toolName === 'ours') copy = place
      })
      if (round === 0 && !isDeepStrictEqual(treeOf(copy), treeOf(seen)))
        throw new Error('The restored tree differs from its source.')
    }
  } finally {
    await mounts?.close()
    // Only now, because ext4 can be slow to make files just after many were removed.
    spawnSync('rm', ['-rf', disk, restored, source, image])
  }

  return Object.entries(rounds).map(([step, times]) => {
    const peers = Object.keys(times[0])
      .filter((tool) => tool !== 'ours')
      .sort()
      .reverse()
    const timeOf = (tool: string): string => text(median(times.map((each) => each[tool])))
    const ratio = median(times.map((each) => Math.min(...peers.map((tool) => each[tool])) / each.ours))
    const goal = hasGoals ? GOALS[step as Step] : undefined
    return {
      work: `Backup, ${name}${times.length > 1 ? '' : ' (one round)'}, ${step}${REMARKS[step as Step] ?? ''}`,
      ours: timeOf('ours'),
      peer: peers.map((tool) => `${tool} ${timeOf(tool)}`).join(', '),
      ratio,
      ...(goal && { target: `${goal}x`, met: ratio >= goal }),
    }
  })
}

/** One failure must not cost the rows that took minutes to measure. */
function failed(work: string): (error: Error) => Row[] {
  return (error) => {
    console.error(error)
    process.exitCode = 1
    return [{ work, ours: 'failed', met: false }]
  }
}

export async function measure(): Promise<Row[]> {
  if (process.platform !== 'linux' || !isInstalled('rsync'))
    return [{ work: 'Backup', ours: 'not measured: needs Linux and rsync' }]
  const rows: Row[] = []
  for (const shape of SHAPES.filter(({ name }) => new RegExp(process.env.BACKUP_ROWS ?? '').test(name))) {
    if (shape.disk && !DISKS[shape.disk].isThere())
      rows.push({ work: `Backup, ${shape.name}`, ours: `not measured: needs ${DISKS[shape.disk].needs}` })
    else
      rows.push(
        ...(await withProduct([], (product) => measureShape(shape, product)).catch(failed(`Backup, ${shape.name}`))),
      )
  }
  return rows
}
