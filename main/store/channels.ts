// channels.json: the alert channels, each with its outbox. Their addresses and tokens are in the secret store.
import { join } from 'node:path'
import { Low } from 'lowdb'
import * as v from 'valibot'
import { CHANNEL_FORMAT_NAMES, type Alert } from '../../shared/channels'
import { textSchema } from './catalog/stored-job'
import { DurableFile, keepDamaged, readChecked, sparePath } from './data-file'
import { phoneSchema } from './phone'

const VERSION = 1

const alertSchema = v.custom<Alert>((alert) => v.is(v.object({ title: v.string(), message: v.string() }), alert))

const storedChannelSchema = v.object({
  name: v.string(),
  format: v.picklist(CHANNEL_FORMAT_NAMES),
  reminders: v.optional(v.boolean()),
  /** The ids of `target` and `token`. */
  secrets: v.objectWithRest({ target: v.string() }, v.string()),
  outbox: v.array(alertSchema),
  /** How many more alerts came while the outbox was full. */
  overflow: v.number(),
  /** The alerts that were refused for good, each with when and why. */
  setAside: v.optional(v.array(v.object({ alert: alertSchema, at: v.number(), problem: textSchema }))),
  phone: v.optional(phoneSchema),
  deliveredAt: v.optional(v.number()),
  failing: v.optional(
    v.object({
      times: v.number(),
      problem: textSchema,
      failedAt: v.number(),
      retryAt: v.number(),
    }),
  ),
})

const forwardedSchema = v.object({
  at: v.number(),
  kind: v.string(),
  jobId: v.optional(v.string()),
  /** The item's own time, which changes when it is raised again. */
  due: v.optional(v.number()),
  /** The user has cleared it, and it is remembered only for the job's recovery. */
  isCleared: v.optional(v.boolean()),
})

const dataSchema = v.object({
  version: v.literal(VERSION),
  channels: v.array(storedChannelSchema),
  /** The inbox items that have been put in the outboxes, by id. One write holds both, so a crash loses no alert. */
  forwarded: v.record(v.string(), forwardedSchema),
})

export type StoredChannel = v.InferOutput<typeof storedChannelSchema>
export type Forwarded = v.InferOutput<typeof forwardedSchema>
export type ChannelData = v.InferOutput<typeof dataSchema>

/** A channel that is removed and added again has the same name, but a new secret. */
export const idOf = ({ secrets }: StoredChannel): string => secrets.target

const readFile = (path: string): Promise<ChannelData | 'missing' | 'damaged'> =>
  readChecked(path, VERSION, (data) => v.is(dataSchema, data))

export class ChannelStore {
  private writing: Promise<unknown> = Promise.resolve()

  private constructor(
    private readonly db: Low<ChannelData>,
    private current: ChannelData,
    /** Neither the file nor its spare could be read. */
    readonly wasLost: boolean,
  ) {}

  /** The holder of the lock also keeps a copy of a damaged file. */
  static async open(home: string, isWritable: boolean, nowMs: number): Promise<ChannelStore> {
    const path = join(home, 'channels.json')
    const main = await readFile(path)
    const found = typeof main === 'string' ? await readFile(sparePath(path)) : main
    const data: ChannelData = typeof found === 'string' ? { version: VERSION, channels: [], forwarded: {} } : found
    const isLost = typeof found === 'string' && [main, found].includes('damaged')
    const store = new ChannelStore(new Low(new DurableFile(path, VERSION), data), data, isLost)
    if (isWritable && main === 'damaged') {
      await keepDamaged(home, path, nowMs)
      await store.db.write()
    }
    return store
  }

  get data(): Readonly<ChannelData> {
    return this.current
  }

  /** `edit` changes a copy, which takes effect once it is on disk. */
  change(edit: (draft: ChannelData) => void): Promise<void> {
    const written = this.writing.then(async () => {
      const draft = structuredClone(this.current)
      edit(draft)
      this.db.data = draft
      await this.db.write()
      this.current = draft
    })
    this.writing = written.catch(() => {})
    return written
  }

  async settled(): Promise<void> {
    await this.writing
  }
}
