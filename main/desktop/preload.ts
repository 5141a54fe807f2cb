import { contextBridge, ipcRenderer } from 'electron'
import type { ApiEvent, CallName, Connection, DesktopCallName } from '../../shared/api'
import { CALL_CHANNEL, EVENT_CHANNEL } from './channels'

const listeners = new Set<(event: ApiEvent) => void>()

// Electron's own event object stays on this side: it would hand the page all of ipcRenderer.
ipcRenderer.on(EVENT_CHANNEL, (_ipcEvent, event: ApiEvent) => listeners.forEach((listener) => listener(event)))

const connection: Connection<CallName | DesktopCallName> = {
  call: async (name, input) => JSON.parse(await ipcRenderer.invoke(CALL_CHANNEL, name, JSON.stringify(input ?? null))),
  subscribe(listener) {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  },
}

contextBridge.exposeInMainWorld('tickwheel', connection)
