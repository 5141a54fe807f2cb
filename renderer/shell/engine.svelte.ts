import { createContext } from 'svelte'
import { hasOnlyReminders } from '../../shared/reminders'
import type { Status } from '../../shared/views'
import { onEvent } from '../lib/api'
import type { Live } from '../lib/live.svelte'

export const engine = $state({ connected: true })
onEvent('connection', (event) => (engine.connected = event.connected))

/** The engine's status, asked for once for the whole window. */
export const [getStatus, setStatus] = createContext<Live<Status>>()

/** Gives a function that says whether the window can leave out what is about scripts and backups. */
export function getOnlyReminders(): () => boolean {
  const status = getStatus()
  return () => hasOnlyReminders(status.value ?? { kinds: [] })
}
