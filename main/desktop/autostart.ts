// Start at login on Linux, where Electron has nothing for it: an XDG autostart entry.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { APP_ID } from './launch'

/** The Desktop Entry Specification escapes twice: once inside the quotes, and once as any string value. */
function execArgument(argument: string): string {
  const quoted = `"${argument.replace(/["`$\\]/g, '\\$&')}"`
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('\r', '\\r').replaceAll('%', '%%')
}

function entryFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', `${APP_ID}.desktop`)
}

/** False, with nothing written, where the user has turned the entry off in the desktop's own settings. */
export function addAutostart(command: string[]): boolean {
  const file = entryFile()
  const before = existsSync(file) ? readFileSync(file, 'utf8') : ''
  if (/^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)/m.test(before)) return false
  const entry = `[Desktop Entry]
Type=Application
Name=Tickwheel
Comment=Runs your reminders, scripts and backups
Icon=tickwheel-app
Exec=${command.map(execArgument).join(' ')}
Terminal=false
`
  mkdirSync(dirname(file), { recursive: true })
  if (entry !== before) writeFileSync(file, entry)
  return true
}

export function removeAutostart(): void {
  rmSync(entryFile(), { force: true })
}
