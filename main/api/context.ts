import type { ApiEvent, CallName, Input, Result } from '../../shared/api'
import type { Change } from '../../shared/views'
import type { Channels } from '../channels/channels'
import type { Plan } from '../engine/edits/queue'
import type { Engine } from '../engine/engine'
import type { Catalog } from '../store/catalog/catalog'
import type { Ledger } from '../store/journal/ledger'
import type { Logs } from '../store/logs/logs'
import type { Secrets } from '../store/secrets/secrets'
import type { Clock } from '../system/clock'
import type { Platform } from '../system/platform'

/** What a handler works with. */
export interface Context {
  /** The data folder. */
  home: string
  clock: Clock
  platform: Platform
  catalog: Catalog
  ledger: Ledger
  engine: Engine
  logs: Logs
  secrets: Secrets
  channels: Channels
  /** Aborted as the service begins to close. */
  closing: AbortSignal
  emit(event: ApiEvent): void
  /** The only way to change the catalog. It settles once the change is on disk and in force. */
  edit(plan: Plan): Promise<Change>
  /** Settles once the edits that have been asked for are in the catalog, or refused. */
  editsSettled(): Promise<void>
}

export type Handlers<Names extends CallName, Given extends Context = Context> = {
  [Name in Names]: (context: Given, input: Input<Name>) => Result<Name> | Promise<Result<Name>>
}
