// The calls that read snapshots, or copy files out of them.
import { LIMITS } from '../../../shared/limits'
import { callEngine, type Watchers } from '../../actions/backup/call-engine'
import { readNotes, updateNotes, withVerdict } from '../../actions/backup/notes'
import type { Context, Handlers } from '../context'
import { draftFrom } from './draft'
import { deletedIn, searchIn, snapshotsOf, usageOf, versionsIn } from './read'
import { Restore } from './restore'
import { fromFirst, targetOf } from './target'

type Listings = 'snapshots' | 'browse' | 'search' | 'versions' | 'deleted' | 'changes' | 'usage' | 'draft'

/** By the caller's `taskId`. */
const tasks = new Map<string, AbortController>()

async function watched<T>(
  context: Context,
  id: string | undefined,
  work: (watchers: Watchers) => Promise<T>,
): Promise<T> {
  if (id === undefined) return work({ signal: context.closing })
  const controller = new AbortController()
  tasks.set(id, controller)
  try {
    return await work({
      signal: AbortSignal.any([controller.signal, context.closing]),
      onProgress: (progress) => context.emit({ type: 'progress', id, progress }),
    })
  } finally {
    tasks.delete(id)
  }
}

export const snapshotHandlers: Handlers<`backups.${Listings | 'verify' | 'restore' | 'cancel'}`> = {
  async 'backups.snapshots'(context, input) {
    const target = await targetOf(context, input)
    const snapshots = await snapshotsOf(target, { signal: context.closing })
    const released = target.job ? (await readNotes(context.home, target.job.job.id)).released : []
    return snapshots.map((snapshot) => ({ ...snapshot, held: snapshot.held && !released.includes(snapshot.name) }))
  },

  async 'backups.browse'(context, { snapshot, folder = '', search = '', limit = LIMITS.previewCount, ...input }) {
    return fromFirst((await targetOf(context, input)).stores, ({ engine, place }) =>
      callEngine(engine, 'browse', { place, snapshot, folder, search, limit }, { signal: context.closing }),
    )
  },

  'backups.search': async (context, { text, folder = '', limit = LIMITS.previewCount, ...input }) =>
    searchIn(await targetOf(context, input), { folder, text, limit }, { signal: context.closing }),

  'backups.versions': async (context, input) =>
    versionsIn(await targetOf(context, input), input.path, { signal: context.closing }),

  'backups.deleted': async (context, { limit = LIMITS.previewCount, ...input }) =>
    deletedIn(await targetOf(context, input), { limit }, { signal: context.closing }),

  async 'backups.changes'(context, { snapshot, limit = LIMITS.previewCount, ...input }) {
    return fromFirst((await targetOf(context, input)).stores, ({ engine, place }) =>
      callEngine(engine, 'changes', { place, snapshot, limit }, { signal: context.closing }),
    )
  },

  'backups.usage': async (context, input) => usageOf(await targetOf(context, input), { signal: context.closing }),

  'backups.draft': draftFrom,

  'backups.verify': (context, { snapshot, taskId, ...input }) =>
    watched(context, taskId, async (watchers) =>
      fromFirst((await targetOf(context, input)).stores, async ({ engine, place, driveId }) => {
        const jobId = place.owner?.jobId
        // A run of the job may be moving or removing the very files.
        const report = await callEngine(engine, 'verify', { place, snapshot }, { ...watchers, key: jobId })
        if (jobId === undefined || driveId === undefined) return report
        const nowMs = context.clock.wallMs()
        // The report matters most when the data folder's own disk is failing too.
        await updateNotes(context.home, jobId, (notes) => withVerdict(notes, driveId, report, nowMs)).catch(() => {})
        context.emit({ type: 'changed', topics: ['jobs'] })
        return report
      }),
    ),

  'backups.restore': (context, input) =>
    watched(context, input.taskId, async (watchers) =>
      new Restore(context, await targetOf(context, input), input, watchers).perform(),
    ),

  'backups.cancel'(_context, { taskId }) {
    tasks.get(taskId)?.abort()
    return null
  },
}
