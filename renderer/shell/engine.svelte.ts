import { createContext } from 'svelte'
import type { Status } from '../../shared/views'
import { onEvent } from '../lib/api'
import type { Live } from '../lib/live.svelte'

export const engine = $state({ connected: true })
onEvent('connection', (event) => (engine.connected = event.connected))

/** The engine's status, asked for once for the whole window. */
export const [getStatus, setStatus] = createContext<Live<Status>>()
