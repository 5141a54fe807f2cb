import * as v from 'valibot'

const driveEntries = {
  /** What its marker file holds. */
  id: v.string(),
  /** For people: "Backup". */
  label: v.string(),
}

/** A drive or folder that a job was approved for. */
export const driveMarkSchema = v.object({
  ...driveEntries,
  /** Only for a folder that the user's own programs write to, where a marker file may not last. */
  fingerprint: v.optional(v.string()),
  /** Only for a backup's own drive, which will do under any letter or mount point. A script names its paths itself. */
  mayMove: v.optional(v.boolean()),
  /** Further drives that take turns with this one, each with the folder at which it appears. */
  also: v.optional(v.array(v.object({ ...driveEntries, path: v.string(), addedAt: v.number() }))),
})
export type DriveMark = v.InferOutput<typeof driveMarkSchema>
