// How much room a new snapshot needs.
import { statfsSync } from 'node:fs'
import { statsOf } from '../../../files/names'
import { parentOf } from '../../../paths'
import { entryOf } from '../store/manifest'
import { PENDING, type Plan } from './plan'

/** FAT and exFAT have large clusters. Elsewhere a large block size only says how much is best written at once. */
const LARGEST_CLUSTER_BYTES = 128 * 1024
const LARGEST_BLOCK_BYTES = 4096
const HASH_LENGTH = 64
/** The snapshot's own folders and records. */
const OWN_BLOCKS = 6

interface Need {
  /** If the drive keeps the files' holes, and if it does not. */
  leastBytes: number
  mostBytes: number
  /** For what cannot be foreseen, such as the file system's own records. */
  marginBytes: number
}

/** No drive needs more, and this takes no pass over the plan. */
export function surelyEnoughFor({ pending, folders, lines }: Plan): number {
  return pending.bytes + (pending.files + 2 * folders + lines.length + OWN_BLOCKS) * LARGEST_CLUSTER_BYTES
}

/** In whole blocks, with the folders and the manifest. */
export function roomFor(plan: Plan, jobFolder: string, { isChain, isFat }: { isChain: boolean; isFat: boolean }): Need {
  const blockBytes = Math.min(statfsSync(jobFolder).bsize, isFat ? LARGEST_CLUSTER_BYTES : LARGEST_BLOCK_BYTES)
  const inBlocks = (bytes: number): number => Math.ceil(bytes / blockBytes) * blockBytes
  const withNewFiles = new Set<string>()
  let [copyBytes, manifestBytes] = [0, 0]
  for (const line of plan.lines.lines()) {
    manifestBytes += Buffer.byteLength(line) + 1
    if (line[0] !== PENDING) continue
    const { path, bytes } = entryOf(line.slice(1))
    copyBytes += inBlocks(bytes)
    manifestBytes += HASH_LENGTH
    withNewFiles.add(parentOf(path))
  }
  // In a chain, a folder with changes is made once for the new files, and once for those that they replace.
  const folders = isChain ? 2 * withNewFiles.size : plan.folders
  const folderBytes = Math.min((statsOf(jobFolder)?.blocks ?? 0) * 512, blockBytes)
  const mostBytes = copyBytes + inBlocks(manifestBytes) + folders * folderBytes + OWN_BLOCKS * blockBytes
  const leastBytes = mostBytes - (isFat ? 0 : Math.min(plan.pending.holes, copyBytes))
  // A large run also notes which copies have reached the drive, in lines like the manifest's.
  return { leastBytes, mostBytes, marginBytes: inBlocks(leastBytes / 50 + manifestBytes) + OWN_BLOCKS * blockBytes }
}
