import { chmod, mkdir, stat } from 'node:fs/promises'
import type { Access } from '../../shared/api/call'
import { msg, sentences, type Text } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'
import { OWNER_FOLDER } from '../system/files'
import { Catalog } from './catalog/catalog'
import { readCatalog } from './catalog/reader'
import { keepDamaged, type Damage } from './data-file'
import { Ledger } from './journal/ledger'
import { Lock } from './lock'
import { readState } from './journal/state-reader'
import { Secrets } from './secrets/secrets'
import { upgradeFolder } from './upgrade'

export interface Store {
  catalog: Catalog
  ledger: Ledger
  secrets: Secrets
  /** What was found damaged on opening, and what was done about it. */
  notices: Text[]
  close(): Promise<void>
}

async function makeOwnerOnly(home: string): Promise<void> {
  await mkdir(home, { recursive: true, mode: OWNER_FOLDER })
  const { mode } = await stat(home)
  // On a read-only file system it stays as it is.
  if (mode & 0o077) await chmod(home, mode & OWNER_FOLDER).catch(() => {})
}

/** Opens the data folder. Both documents are read before either is repaired, so newer data is never touched. */
export async function openStore(
  home: string,
  access: Access,
  time: { nowMs(): number; today(): string; zone(): string },
): Promise<Store> {
  const lock = access === 'read' ? undefined : new Lock(home, access === 'live')
  if (lock) await makeOwnerOnly(home)
  await lock?.acquire()
  try {
    const [jobs, runs] = await Promise.all([readCatalog(home), readState(home)])
    const ensureLock = (): void => {
      if (!lock) throw new Failure(msg('the data folder was opened for reading only'))
      lock.ensure()
    }
    const notices = new Map([jobs.damage ?? [], runs.damages].flat().map((damage) => [damage, damage.account]))
    const unkept = new Set<Damage>(notices.keys())
    let mustRewrite = Boolean(jobs.damage ?? jobs.isOld)
    // Nothing is written over a damaged file before there is a copy of it.
    const beforeWrite = async (): Promise<void> => {
      ensureLock()
      for (const damage of unkept) {
        const copy = await keepDamaged(home, damage.path, time.nowMs())
        if (copy) notices.set(damage, sentences(damage.account, msg('The damaged file is kept as {copy}.', { copy })))
        unkept.delete(damage)
      }
      if (!mustRewrite) return
      // The job list gives up what an upgrade has moved to the journal only once it is safe there.
      if (jobs.isOld && !(await ledger.synced())) throw new Failure(ledger.problem ?? '')
      await catalog.rewrite()
      mustRewrite = false
    }
    const secrets = new Secrets(home)
    const ledger: Ledger = new Ledger(home, runs, {
      ...time,
      isWritable: lock !== undefined,
      beforeWrite: ensureLock,
      knownJobIds: () => catalog.knownIds,
    })
    upgradeFolder(jobs.data, ledger, runs.state.zone ?? time.zone(), mustRewrite)
    const catalog: Catalog = new Catalog(home, jobs.data, secrets, { ...time, beforeWrite })
    if (lock && (mustRewrite || notices.size > 0))
      await beforeWrite()
        .then(() => (notices.size > 0 ? ledger.checkpoint() : undefined))
        .catch(() => {}) // With no room to repair it, we go on from memory, and the next edit tries again.
    if (access === 'live') {
      if (!jobs.damage) catalog.dropUnusedSecrets()
      void secrets.moveToKeyring()
    }

    const close = async (): Promise<void> => {
      await ledger.synced()
      if (access === 'live' || (lock && ledger.needsCheckpoint)) await ledger.checkpoint()
      await secrets.close()
      lock?.release()
    }
    return { catalog, ledger, secrets, notices: [...notices.values()], close }
  } catch (error) {
    lock?.release()
    throw error
  }
}
