// The answer to a full drive's question.
import { removalText, type Removal } from '../../../shared/backups/room'
import { msg } from '../../../shared/messages/text'
import { Failure, InvalidInput } from '../../../shared/problem'
import { fullKey } from '../../actions/backup/alerts'
import { callEngine } from '../../actions/backup/call-engine'
import type { RoomNews } from '../../actions/backup/engines/engine'
import { readNotes, updateNotes, withoutSnapshots, withRoom } from '../../actions/backup/notes'
import type { Handlers } from '../context'
import { findBackup, jobStores } from './target'

export const roomHandlers: Handlers<'backups.makeRoom'> = {
  async 'backups.makeRoom'(context, { job: name, drive }) {
    const { home, engine } = context
    const stored = findBackup(context, name)
    const { job } = stored
    const { room = {} } = await readNotes(home, job.id)
    const asking = Object.keys(room).filter((id) => room[id]?.question && id === (drive ?? id))
    if (asking.length === 0) throw new InvalidInput(msg('{job} has not asked for room on a drive.', { job: job.name }))
    const store = (await jobStores(context, stored)).find(({ driveId = '' }) => asking.includes(driveId))
    if (store?.driveId === undefined) throw new Failure(msg('The drive that is full is not connected.'))

    const { driveId, place } = store
    const gone: { removal?: Removal; names: string[] } = { names: [] }
    const onRoom = (news: RoomNews): void => {
      if ('givenUp' in news) Object.assign(gone, { removal: news.givenUp, names: news.names })
    }
    const input = { place, ids: room[driveId]?.question?.ids ?? [] }
    try {
      await callEngine(store.engine, 'giveUp', input, { signal: context.closing, onRoom })
    } finally {
      await updateNotes(home, job.id, (notes) => withoutSnapshots(notes, driveId, gone.names))
    }
    await updateNotes(home, job.id, (notes) => withRoom(notes, driveId, { question: undefined }))
    engine.clearAlert(job.id, fullKey(driveId))
    context.emit({ type: 'changed', topics: ['jobs'] })
    const summary = gone.removal
      ? msg('Removed {what}', { what: removalText(gone.removal) })
      : msg('Those snapshots were gone already')
    if (!engine.isLive) return { summary, notes: [msg('The next run of {job} has room.', { job: job.name })] }
    await engine.runNow(stored)
    return { summary, notes: [msg('{job} is backing up again.', { job: job.name })] }
  },
}
