// What a full drive gives up, or asks to.
import * as v from 'valibot'
import { msg, sentences, size, type Text } from '../messages/text'
import { localDates } from './local-date'

export const removalSchema = v.object({
  /** How many whole snapshots it takes. The rest held only deleted files. */
  snapshots: v.number(),
  oldestAt: v.number(),
  newestAt: v.number(),
  /** The deleted and emptied files whose last copies go with them. */
  deletedFiles: v.number(),
})
export type Removal = v.InferOutput<typeof removalSchema>

export const roomQuestionSchema = v.object({
  ...removalSchema.entries,
  /** What the engine knows these snapshots by. An answer removes these and no others. */
  ids: v.array(v.string()),
  freedBytes: v.number(),
})
export type RoomQuestion = v.InferOutput<typeof roomQuestionSchema>

/** "3 snapshots (2 January 2027 to 4 January 2027) and the last copies of 12 deleted files". */
export function removalText({ snapshots, oldestAt, newestAt, deletedFiles }: Removal): Text {
  const when = localDates(oldestAt, newestAt)
  const whole = msg('{snapshots, plural, one {# snapshot} other {# snapshots}} ({when})', { snapshots, when })
  const deleted = msg(
    '{deletedFiles, plural, one {the last copy of # deleted file} other {the last copies of # deleted files}}',
    {
      deletedFiles,
    },
  )
  if (deletedFiles === 0 && snapshots > 0) return whole
  return snapshots > 0 ? msg('{whole} and {deleted}', { whole, deleted }) : msg('{deleted} ({when})', { deleted, when })
}

export function roomQuestionText(question: RoomQuestion): Text {
  return sentences(
    msg('Removing {what} would free {freed}, which is enough.', {
      what: removalText(question),
      freed: size(question.freedBytes),
    }),
    msg('Files could then no longer be restored as they were at that time.'),
  )
}

export function givenUpText(removal: Removal, drive: string): Text {
  return msg('{drive} was full, so its oldest backups were removed early: {what}.', {
    drive,
    what: removalText(removal),
  })
}

export function lastCopiesText(count: number): Text {
  return msg(
    'After the next run, {count, plural, one {# deleted file} other {# deleted files}} could no longer be restored.',
    { count },
  )
}

export function together(a: Removal | undefined, b: Removal): Removal {
  if (!a) return b
  return {
    snapshots: a.snapshots + b.snapshots,
    oldestAt: Math.min(a.oldestAt, b.oldestAt),
    newestAt: Math.max(a.newestAt, b.newestAt),
    deletedFiles: a.deletedFiles + b.deletedFiles,
  }
}
