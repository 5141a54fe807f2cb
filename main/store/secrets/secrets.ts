// Where secret values live: in the system's keyring where one is open, and otherwise in an owner-only file.
//
// A stored job has `null` for each secret, and beside it the id of the value. A value never changes under its id: a
// new value gets a new id. So an undo step that remembers an id brings the old value back, and a value can be deleted
// as soon as no job and no undo step names it.
import { randomUUID } from 'node:crypto'
import { realpath } from 'node:fs/promises'
import { MINUTE_MS, SECOND_MS } from '../../../shared/duration'
import type { JobInput } from '../../../shared/job'
import { msg, type Text } from '../../../shared/messages/text'
import { Failure } from '../../../shared/problem'
import {
  isSecret,
  jobWithoutSecrets,
  PING_SECRET,
  secretValuesOf,
  variablesOf,
  withSecrets,
  type SecretIds,
  type SecretValues,
} from '../../../shared/secrets'
import { Keyring, KeyringClosed } from './keyring'
import { readSecretRecords, secretsPath, setAsideDamaged, writeSecretRecords, type SecretRecords } from './secrets-file'

/** A new value is kept this long without being named, while the edit that will name it is on its way. */
const NEW_FOR_MS = 10 * MINUTE_MS
const CLOSE_LIMIT_MS = 3 * SECOND_MS

/** A stored job, or one about to be stored. */
export interface SecretHolder {
  job: Pick<JobInput, 'action' | 'ping'>
  secrets?: SecretIds
}

/** Anyone may read. Only the holder of the data folder's lock may change anything. */
export class Secrets {
  private readonly keyring = new Keyring()
  /** When each id was made that has not been seen in use yet. */
  private readonly newIds = new Map<string, number>()
  private changing: Promise<unknown> = Promise.resolve()

  private readonly path: string

  /** `name` tells apart sets of secrets that are kept and deleted independently. */
  constructor(
    private readonly home: string,
    private readonly name?: string,
  ) {
    this.path = secretsPath(home, name)
  }

  /** A name is left out where its value is gone. Rejects with `KeyringClosed`, or if the file is damaged. */
  async read(ids: SecretIds = {}): Promise<SecretValues> {
    if (Object.keys(ids).length === 0) return {}
    const records = await readSecretRecords(this.path)
    const values = new Map(Object.values(ids).map((id) => [id, records?.get(id)?.value]))
    const elsewhere = [...values.keys()].filter((id) => values.get(id) === undefined)
    try {
      const found = elsewhere.length > 0 ? await this.keyring.read(elsewhere) : []
      for (const [index, id] of elsewhere.entries()) values.set(id, found[index] ?? undefined)
    } catch (error) {
      // A folder that was restored from a backup has no records. Its values are gone, unless a keyring still has them.
      const mayHoldThem = error instanceof KeyringClosed && error.reason === 'locked'
      if (mayHoldThem || elsewhere.some((id) => records?.has(id))) throw error
    }
    const entries = Object.entries(ids).map(([name, id]) => [name, values.get(id)])
    if (!records && entries.some(([, value]) => value === undefined))
      throw new Failure(msg('{path} is damaged. Edit the job to set its secrets again.', { path: this.path }))
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as SecretValues
  }

  /** What a run that needs these values must wait for. Any other problem is the run's to report. */
  async obstacle(ids: SecretIds | undefined): Promise<{ need: Text; state: Text } | undefined> {
    try {
      await this.read(ids)
      return undefined
    } catch (error) {
      return error instanceof KeyringClosed ? error.obstacle : undefined
    }
  }

  /**
   * Makes jobs fit to be stored: their secret values move here, and leave `null` and an id. A `null` keeps the id
   * that the holder comes with, and gets its value back if the variable is no longer secret.
   */
  async seal<Holder extends SecretHolder>(holders: readonly Holder[]): Promise<Holder[]> {
    const inClear = holders.map(({ job }) => secretValuesOf(job))
    const idsByValue = await this.store(inClear.flatMap((values) => Object.values(values)))
    const sealed: Holder[] = []
    for (const [index, holder] of holders.entries()) {
      const mayHaveSecrets = variablesOf(holder.job.action).env ?? holder.job.ping ?? holder.secrets
      const newIds = Object.entries(inClear[index] ?? {}).map(([name, value]) => [name, idsByValue.get(value)])
      sealed.push(mayHaveSecrets ? await this.sealOne(holder, Object.fromEntries(newIds) as SecretIds) : holder)
    }
    return sealed
  }

  /** Stores the values durably, and returns the id of each. */
  async store(values: string[]): Promise<Map<string, string>> {
    const ids = new Map([...new Set(values)].map((value) => [value, randomUUID()]))
    if (ids.size === 0) return ids
    for (const id of ids.values()) this.newIds.set(id, performance.now())
    const add = (records: SecretRecords): Promise<void> =>
      this.place(records, new Map([...ids].map(([value, id]) => [id, value])))
    await this.change(add, () => setAsideDamaged(this.path).then(() => add(new Map())))
    return ids
  }

  /** Deletes every other value, except those whose edit may still be on its way. */
  keepOnly(idsInUse: Iterable<string>): Promise<void> {
    const inUse = new Set(idsInUse)
    return this.delete((id) => {
      const isNew = !inUse.has(id) && performance.now() - (this.newIds.get(id) ?? -Infinity) <= NEW_FOR_MS
      if (!isNew) this.newIds.delete(id)
      return !inUse.has(id) && !isNew
    })
  }

  forget(ids: SecretIds): Promise<void> {
    return this.delete((id) => Object.values(ids).includes(id))
  }

  /** What a save must say if its values went to the file through a fault of Tickwheel's own. */
  notesOn(saved: SecretHolder[]): Text[] {
    const cause = this.keyring.fault
    if (!cause || !saved.some(({ secrets }) => secrets)) return []
    return [
      msg('The keyring could not be used, so new secrets are kept in {path}. {cause}', { path: this.path, cause }),
    ]
  }

  /** Moves the values that are in the file to the keyring, if one is open now. */
  async moveToKeyring(): Promise<void> {
    await this.change(async (records) => {
      const inFile = [...records].flatMap(([id, { value }]) => (value ? [[id, value] as const] : []))
      if (inFile.length > 0 && (await this.keyring.state()) === 'open') await this.place(records, new Map(inFile))
    }).catch(() => {})
  }

  /** Lets the changes under way finish, but does not wait long for the keyring. */
  async close(): Promise<void> {
    const limit = setTimeout(() => this.keyring.close(), CLOSE_LIMIT_MS)
    await this.changing
    clearTimeout(limit)
    this.keyring.close()
  }

  private async sealOne<Holder extends SecretHolder>(holder: Holder, newIds: SecretIds): Promise<Holder> {
    const variables = variablesOf(holder.job.action)
    const kept = Object.entries(holder.secrets ?? {}).filter(([name]) => variables.env?.[name] === null)
    const nowPlain = await this.read(Object.fromEntries(kept.filter(([name]) => !isSecret(variables, name))))
    const ids = Object.fromEntries(kept.filter(([name]) => isSecret(variables, name)))
    const pingId = holder.secrets?.[PING_SECRET]
    if (holder.job.ping === null && pingId) ids[PING_SECRET] = pingId
    Object.assign(ids, newIds)
    const job = jobWithoutSecrets(holder.job)
    const action = withSecrets(job.action, nowPlain)
    return { ...holder, job: { ...job, action }, secrets: Object.keys(ids).length > 0 ? ids : undefined }
  }

  /** What a closed keyring or a full disk prevents is done by a later `keepOnly`. */
  private async delete(isUnwanted: (id: string) => boolean): Promise<void> {
    await this.change(async (records) => {
      const unwanted = [...records].filter(([id]) => isUnwanted(id))
      if (unwanted.length === 0) return
      const inKeyring: string[] = []
      for (const [id, { keyringOwner }] of unwanted) {
        if (keyringOwner === undefined || (await this.isAnotherFolders(keyringOwner, id))) records.delete(id)
        else {
          records.set(id, { keyringOwner })
          inKeyring.push(id)
        }
      }
      if (inKeyring.length > 0 && (await this.keyring.state()) === 'open')
        for (const id of await this.keyring.remove(inKeyring)) records.delete(id)
      await writeSecretRecords(this.path, records)
    }).catch(() => {})
  }

  private async place(records: SecretRecords, values: Map<string, string>): Promise<void> {
    let taken = new Set<string>()
    if ((await this.keyring.state()) === 'open') {
      // Recorded first, so that a crash cannot leave a value in the keyring that nobody knows to delete.
      const keyringOwner = await realpath(this.home)
      for (const id of values.keys()) records.set(id, { ...records.get(id), keyringOwner })
      await writeSecretRecords(this.path, records)
      taken = await this.keyring.write(values)
    }
    for (const [id, value] of values) records.set(id, { ...records.get(id), value: taken.has(id) ? undefined : value })
    await writeSecretRecords(this.path, records)
  }

  /** A copy of a data folder shares the keyring with the original, and must not delete what the original needs. */
  private async isAnotherFolders(owner: string, id: string): Promise<boolean> {
    if (owner === (await realpath(this.home))) return false
    return (await readSecretRecords(secretsPath(owner, this.name)).catch(() => undefined))?.has(id) === true
  }

  private change(work: (records: SecretRecords) => Promise<void>, ifDamaged?: () => Promise<void>): Promise<void> {
    const done = this.changing.then(async () => {
      const records = await readSecretRecords(this.path)
      if (records) await work(records)
      else await ifDamaged?.()
    })
    this.changing = done.catch(() => {})
    return done
  }
}
