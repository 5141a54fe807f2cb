import { stat, writeFile } from 'node:fs/promises'
import { basename, dirname, extname, join } from 'node:path'
import { app, dialog, shell, type BrowserWindow } from 'electron'
import type { DesktopCallName, Input, Result } from '../../shared/api'
import { timeRoute } from '../../shared/api/desktop'
import { msg } from '../../shared/messages/text'
import { InvalidInput } from '../../shared/problem'
import { expandPath } from '../system/paths'
import type { LoginItem } from './login-item'
import type { MainWindow } from './main-window'
import type { EntryWindow } from './entry-window'
import type { ReminderWindow } from './reminder-window'
import type { Shortcut } from './shortcut'

export type DesktopHandlers = {
  [Name in DesktopCallName]: (caller: BrowserWindow, input: Input<Name>) => Result<Name> | Promise<Result<Name>>
}

interface Parts {
  main: MainWindow
  quickEntry: EntryWindow
  timePrompt: EntryWindow
  reminders: ReminderWindow
  shortcut: Shortcut
  loginItem: LoginItem
  applySettings(): Promise<void>
}

async function reveal(path: string): Promise<void> {
  const found = await stat(path).catch(() => undefined)
  if (!found) throw new InvalidInput(msg('{path} does not exist.', { path }), 'path')
  // Opening a file would run it, and so would opening one of macOS's bundles, which are folders with an extension.
  const isPlainFolder = found.isDirectory() && !(process.platform === 'darwin' && extname(path))
  if (!isPlainFolder) return shell.showItemInFolder(path)
  const problem = await shell.openPath(path)
  if (problem) throw new Error(problem)
}

async function openLink(link: string): Promise<void> {
  const url = URL.canParse(link) ? new URL(link) : undefined
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new InvalidInput(msg('A link must start with http:// or https://.'), 'link')
  await shell.openExternal(url.href)
}

export function desktopHandlers(parts: Parts): DesktopHandlers {
  /** Left to itself, Electron opens every picker in Downloads. */
  let pickedFrom = app.getPath('home')
  return {
    async 'desktop.info'() {
      await parts.applySettings()
      return { shortcutProblem: parts.shortcut.problem, loginProblem: parts.loginItem.problem }
    },
    async 'desktop.pick'(caller, { kind, multiple, title }) {
      const what = kind === 'file' ? (['openFile'] as const) : (['openDirectory', 'createDirectory'] as const)
      const properties = [...what, ...(multiple ? (['multiSelections'] as const) : [])]
      const { filePaths } = await dialog.showOpenDialog(caller, { title, properties, defaultPath: pickedFrom })
      if (filePaths[0]) pickedFrom = dirname(filePaths[0])
      return filePaths
    },
    'desktop.reveal': (_caller, { path }) => reveal(expandPath(path)).then(() => null),
    'desktop.openLink': (_caller, { link }) => openLink(link).then(() => null),
    async 'desktop.saveFile'(caller, { name, text }) {
      const { canceled, filePath } = await dialog.showSaveDialog(caller, {
        defaultPath: join(app.getPath('downloads'), basename(name)),
        properties: ['createDirectory', 'showOverwriteConfirmation'],
      })
      if (canceled) return {}
      await writeFile(filePath, text)
      return { path: filePath }
    },
    'desktop.show'(_caller, { route }) {
      if (route?.startsWith('#/') === false) throw new InvalidInput(msg('A route starts with "#/".'), 'route')
      parts.main.show(route)
      return null
    },
    'desktop.askTime'(_caller, request) {
      parts.timePrompt.show(timeRoute(request))
      return null
    },
    'desktop.close'(caller) {
      caller.close()
      return null
    },
    'desktop.resize'(caller, { height }) {
      for (const popup of [parts.quickEntry, parts.timePrompt, parts.reminders]) popup.fit(caller, height)
      return null
    },
  }
}
