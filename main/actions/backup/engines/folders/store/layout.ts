// What is on the drive:
//
//   Documents (3f9a1c2e77b0)/         one job of one installation
//     settings.json                   what the job keeps and leaves out
//     2027-01-13_02-30-00/            one snapshot, with a folder for each source
//       .tickwheel/snapshot.json      what it is, and the manifest's hash
//       .tickwheel/manifest.jsonl     all that it holds
//       .tickwheel/damaged            the paths whose copies are damaged, if any
//       .tickwheel/held.json          the loss for which it is kept, if any
//       .tickwheel/gone.jsonl         the paths that the next snapshot lacks
//     Deleted files/
//       2027-01-12_02-30-00/          a remnant: an expired snapshot, cut down to the files that went after it
//     .unfinished-…/                  a run that was cut off, which the next one takes up
//     .discarded-…/                   half removed
//
// Where the drive has hard links, every snapshot holds every file. Elsewhere the snapshots form a chain: the newest
// holds every file, and an older one only those that the next one lacks. upkeep/chain.ts keeps that so.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import * as v from 'valibot'
import { settingsSchema, type Settings } from '../../../../../../shared/actions/backup'
import { lossSchema, type Loss } from '../../../../../../shared/backups'
import { attempt } from '../../../../../system/attempt'
import type { Retained } from '../../../retention'
import { RECORDS } from '../../../sources'
import type { Owner } from '../../engine'
import { hashOfFile } from './manifest'

export const FORMAT = 3
// eslint-disable-next-line tickwheel/no-bare-text -- part of the format on the drive
export const REMNANTS = 'Deleted files'
export const JOB_FOLDER = / \([0-9a-f]{12}\)$/
const SNAPSHOT_FOLDER = /^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d(?:_\d+)?$/

const infoSchema = v.object({
  tickwheel: v.picklist([1, 2, FORMAT]),
  installationId: v.string(),
  jobId: v.string(),
  jobName: v.string(),
  host: v.string(),
  /** Counts up, so that the newest snapshot is known whatever the clock has done. */
  sequence: v.number(),
  createdAt: v.number(),
  sources: v.array(v.object({ name: v.string(), path: v.string(), files: v.number() })),
  files: v.number(),
  bytes: v.number(),
  warnings: v.number(),
  manifestHash: v.string(),
  /** It has expired, and now lists only the files whose last copies it holds. */
  isRemnant: v.optional(v.boolean()),
  /** Only in a remnant: what its record sums up. */
  gone: v.optional(v.object({ at: v.number(), files: v.number(), lost: v.number() })),
  /** Only in a chain: `base` is the snapshot from which this one took over the unchanged files. */
  chain: v.optional(v.object({ base: v.optional(v.pipe(v.string(), v.regex(SNAPSHOT_FOLDER))) })),
  /** Only in an archive: its files in order, and the packed length of each block. */
  archive: v.optional(
    v.object({
      parts: v.array(v.object({ name: v.pipe(v.string(), v.regex(/^\w[\w.-]*$/)), bytes: v.number() })),
      blocks: v.array(v.number()),
    }),
  ),
})

export type Info = v.InferOutput<typeof infoSchema>
export type Archive = NonNullable<Info['archive']>

export interface Stored extends Info {
  name: string
  path: string
}

export const infoPath = (snapshot: string): string => join(snapshot, RECORDS, 'snapshot.json')
export const manifestPath = (snapshot: string): string => join(snapshot, RECORDS, 'manifest.jsonl')
/** One JSON string a line. It is empty where the damage lies in no one file, and in format 1. */
export const damagePath = (snapshot: string): string => join(snapshot, RECORDS, 'damaged')
export const holdPath = (snapshot: string): string => join(snapshot, RECORDS, 'held.json')
export const gonePath = (snapshot: string): string => join(snapshot, RECORDS, 'gone.jsonl')
/** In a chain, files wait here while the unchanged ones pass from one snapshot to the next. */
export const asidePath = (snapshot: string): string => join(snapshot, RECORDS, 'aside')

export const settingsPath = (jobFolder: string): string => join(jobFolder, 'settings.json')
export const remnantPath = ({ path, name }: Stored): string => join(dirname(path), REMNANTS, name)

export function jobFolderAbove(snapshot: string): string {
  const parent = dirname(snapshot)
  return basename(parent) === REMNANTS ? dirname(parent) : parent
}

function readJson<Output>(path: string, schema: v.GenericSchema<unknown, Output>): Output | undefined {
  return attempt(() => v.parse(schema, JSON.parse(readFileSync(path, 'utf8').trim())))
}

/** The job's folder, which keeps its first name when the job is renamed. It may not exist yet. */
export function jobFolderOf(destination: string, owner: Owner): string {
  const key = ` (${createHash('sha256').update(`${owner.installationId}\n${owner.jobId}`).digest('hex').slice(0, 12)})`
  const existing = readdirSync(destination).find((name) => name.endsWith(key))
  const words = owner.jobName.match(/[\p{L}\p{M}\p{N}_-]+/gu)?.join(' ') ?? 'Backup'
  return join(destination, existing ?? [...words].slice(0, 40).join('').trim() + key)
}

export function readSettings(jobFolder: string): Settings | undefined {
  return readJson(settingsPath(jobFolder), settingsSchema)
}

export function readSnapshot(path: string): Stored | undefined {
  const info = readJson(infoPath(path), infoSchema)
  return info && { ...info, name: basename(path), path }
}

export interface JobFolder {
  path: string
  /** Newest first, remnants included. */
  snapshots: Stored[]
  /** The paths of snapshots whose record is damaged, or from a newer Tickwheel. They are never removed. */
  unreadable: string[]
}

export function readJobFolder(path: string): JobFolder {
  const folder: JobFolder = { path, snapshots: [], unreadable: [] }
  for (const parent of [path, join(path, REMNANTS)])
    for (const name of existsSync(parent) ? readdirSync(parent) : []) {
      if (!SNAPSHOT_FOLDER.test(name)) continue
      const snapshot = readSnapshot(join(parent, name))
      if (snapshot) folder.snapshots.push(snapshot)
      else folder.unreadable.push(join(parent, name))
    }
  folder.snapshots.sort((a, b) => b.sequence - a.sequence)
  return folder
}

export function isChain({ snapshots }: Pick<JobFolder, 'snapshots'>): boolean {
  return snapshots.some(({ chain }) => chain)
}

export function hasWholeManifest(snapshot: Stored): boolean {
  return attempt(() => hashOfFile(manifestPath(snapshot.path))) === snapshot.manifestHash
}

export function damagedPaths(snapshot: string): Set<string> {
  const lines = attempt(() => readFileSync(damagePath(snapshot), 'utf8').split('\n')) ?? []
  return new Set(lines.flatMap((line) => attempt(() => String(JSON.parse(line))) ?? []))
}

/** A hold whose file cannot be read still holds. */
export function lossAfter(snapshot: string): Loss | undefined {
  if (!existsSync(holdPath(snapshot))) return undefined
  return readJson(holdPath(snapshot), lossSchema) ?? { files: 0, bytes: 0, folders: [] }
}

export function retained({ name, path, createdAt, warnings }: Stored): Retained {
  return { name, createdAt, warnings, held: existsSync(holdPath(path)), damaged: existsSync(damagePath(path)) }
}
