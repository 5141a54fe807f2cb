import type { Text } from '../messages/text'

/** What several kinds of action have in common. Code that is about one kind alone compares its name. */
interface ActionTraits {
  /** "Script". */
  label: Text
  /**
   * Its runs last a while and write output. They share the workers, are held by "Pause scripts and backups", and can
   * overlap, time out, be retried and wait for conditions.
   */
  takesWorker: boolean
  /** It runs a command or writes files, so an imported job stays disabled until the user approves it. */
  needsApproval: boolean
  /** Two runs of one job can work at once. */
  allowsOverlap: boolean
  /** How long it may go without a success before it alerts, where the job does not say. */
  overdueAfter?: string
}

/** A path that an action names. `field` is its dotted place in the action, such as `sources.0`. */
export interface ActionPath {
  path: string
  field: string
  /** A `drive` is known by its marker, and runs wait for it. The others must exist when the job is saved. */
  is: 'drive' | 'folder' | 'file-or-folder'
}

/** One labelled part of what an action does. */
export interface ActionFact {
  label: Text
  /** A fact with no value is not shown. */
  values: string | string[] | undefined
  /** It is a sentence, and no command or path. */
  isProse?: boolean
}

export interface Variables {
  env?: Record<string, string | null>
  secret?: Record<string, boolean>
  /** Words in the action's texts that look like a secret and are none. */
  notSecret?: string[]
}

/** What an inbox item shows, and how it rings. */
export interface Ringing {
  message?: string
  link?: string
  sound?: boolean
  urgent?: boolean
  nagEvery?: string
  warnBefore?: string[]
  warnByClock?: boolean
}

export interface ActionKind<Action> extends ActionTraits {
  /** What it does, in one line. Job search looks here too. */
  summary(action: Action): Text | undefined
  /** Everything that it would run, read or write, in full: this is what the user approves on import. */
  facts(action: Action): ActionFact[]
  paths(action: Action): ActionPath[]
  /** The only place where an action may hold secrets. Listings, exports and logs hide them. */
  variables(action: Action): Variables
  /** Whether its runs wait for a network, where the job's conditions do not say. */
  needsNetwork?(action: Action): boolean
  /** For a reminder. */
  ringing?(action: Action): Ringing
  /** A slot runs once for each of these values, or just once where there are none. */
  shards(action: Action): string[]
}
