import { BrowserWindow, ipcMain, type IpcMainInvokeEvent } from 'electron'
import type { CallName, Connection, DesktopCallName } from '../../shared/api'
import { DESKTOP_CALLS } from '../../shared/api/desktop'
import { msg } from '../../shared/messages/text'
import { Failure, problemOf, type Reply } from '../../shared/problem'
import { validate } from '../../shared/validate'
import { CALL_CHANNEL } from './channels'
import type { DesktopHandlers } from './desktop-calls'
import { send } from './page-window'
import { isTrusted } from './security'

const isDesktopCall = (name: unknown): name is DesktopCallName =>
  typeof name === 'string' && Object.hasOwn(DESKTOP_CALLS, name)

/** Carries the API between the windows and the engine, which validates its own calls. */
export function carryCalls(engine: Connection, handlers: DesktopHandlers): void {
  async function answer(event: IpcMainInvokeEvent, name: string, json: string): Promise<Reply<unknown>> {
    try {
      const window = BrowserWindow.fromWebContents(event.sender)
      if (!window || !isTrusted(event.senderFrame)) throw new Failure(msg('Only Tickwheel’s own pages may call it.'))
      const input: unknown = JSON.parse(json)
      if (!isDesktopCall(name)) return await engine.call(name as CallName, input as never)
      return { ok: true, value: await handlers[name](window, validate(DESKTOP_CALLS[name].input, input) as never) }
    } catch (error) {
      return { ok: false, problem: problemOf(error) }
    }
  }

  ipcMain.handle(CALL_CHANNEL, async (event, name: string, json: string) =>
    JSON.stringify(await answer(event, name, json)),
  )

  engine.subscribe((event) => {
    // Each of these is meant for one window, which may have to be opened first.
    if (event.type === 'navigate' || event.type === 'reminder') return
    for (const window of BrowserWindow.getAllWindows()) send(window, event)
  })
}
