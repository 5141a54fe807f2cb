// From a plan to a snapshot on the drive.
import { readdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { msg } from '../../../../../../shared/messages/text'
import { attempt } from '../../../../../system/attempt'
import { syncFolderSync } from '../../../../../system/files'
import { statsOf } from '../../../files/names'
import { workOf, type Totals } from '../../../meter'
import { newSnapshotName } from '../../../snapshot-name'
import type { Run } from '../../../pipeline/run'
import type { Task } from '../../engine'
import { asidePath, FORMAT, infoPath, manifestPath } from '../store/layout'
import type { Info, JobFolder, Stored } from '../store/layout'
import { roomBelow, StoredNames, type NameRules } from '../store/stored-names'
import { finishFolder } from '../store/writing'
import { Draft, remainsIn } from './draft'
import { fill } from './fill'
import { flushDrive, flushEach } from './flush'
import { baseOf, filesOf, type Plan } from './plan'
import { retry } from './retry'

/** Below this, one flush for each costs less than a program, and does not wait for other programs' writes. */
const FEW_FILES = 50

export interface Writing {
  run: Run
  folder: JobFolder
  plan: Plan
  /** The job's last snapshot, and the one whose copies the plan names, which may be a predecessor's. */
  previous: Stored | undefined
  base: Stored | undefined
  isChain: boolean
  nameRules: NameRules
}

async function fillDraft(writing: Writing, draft: Draft, task: Task): Promise<void> {
  const { folder, plan, previous, base, isChain } = writing
  const { roots, exclusions } = writing.run
  const earlierDrafts = remainsIn(folder.path, 'unfinished').filter((path) => path !== draft.path)
  if (earlierDrafts.length > 0) task.log(msg('Going on from a run that was cut off.'))
  const earlierTops = earlierDrafts.map((path) => (statsOf(asidePath(path)) ? asidePath(path) : path))
  const site = { roots, top: draft.makeTop(isChain), base: base && baseOf(base), isChain, earlierTops }
  const names = new StoredNames(writing.nameRules, roomBelow(folder.path))

  task.meter.begin('copying', { files: filesOf(plan.tally), bytes: plan.pending.bytes })
  const { postponed, folders } = await fill({ plan, draft, site, names, earlierDrafts }, task)
  if (postponed.length > 0)
    await retry({ postponed, plan, draft, site, exclusions, previous: previous && manifestPath(previous.path) }, task)
  for (const [stored, attributes] of folders) finishFolder(`${draft.path}/${stored}`, attributes)
}

/** The name comes last, so that whatever has a date for a name is complete and on the drive. */
async function commit(writing: Writing, draft: Draft, { meter, pool, log }: Task): Promise<Stored> {
  const { run, folder, plan, previous } = writing
  const { sources, startedAt } = run
  const { installationId, jobId, jobName, host } = run.order.place.owner
  const { tally } = draft
  run.checkSources(tally.counts)
  const info: Info = {
    tickwheel: FORMAT,
    installationId,
    jobId,
    jobName,
    host,
    sequence: (folder.snapshots[0]?.sequence ?? 0) + 1,
    createdAt: startedAt,
    sources: sources.map(({ name, path }) => ({ name, path, files: tally.counts.get(name) ?? 0 })),
    files: filesOf(tally),
    bytes: tally.bytes,
    warnings: plan.unread.count,
    manifestHash: draft.close(),
    chain: writing.isChain ? { base: previous?.archive ? undefined : previous?.name } : undefined,
  }
  writeFileSync(infoPath(draft.path), `${JSON.stringify(info)}\n`)

  meter.begin('flushing')
  const isFlushed = info.files > FEW_FILES && (await flushDrive(infoPath(draft.path), meter))
  if (!isFlushed) await pool.run(flushEach, { input: draft.path, work: workOf(info) })
  await meter.breathe()
  run.checkDrive()
  const taken = [...readdirSync(folder.path), ...folder.snapshots.map(({ name }) => name)]
  const path = join(folder.path, newSnapshotName(taken, startedAt))
  draft.publish(path)
  syncFolderSync(folder.path)
  log(msg('Wrote {path}', { path }))
  return { ...info, name: basename(path), path }
}

export async function writeSnapshot(writing: Writing, task: Task): Promise<{ snapshot: Stored; copied: Totals }> {
  const draft = new Draft(writing.folder.path)
  try {
    draft.open()
    await fillDraft(writing, draft, task)
    return { snapshot: await commit(writing, draft, task), copied: draft.copied }
  } finally {
    attempt(() => draft.close())
  }
}
