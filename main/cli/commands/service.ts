import { existsSync, realpathSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import { SECOND_MS } from '../../../shared/duration'
import { t } from '../../../shared/messages/say'
import { msg } from '../../../shared/messages/text'
import { Failure, messageOf } from '../../../shared/problem'
import { replaceFile } from '../../system/files'
import type { UserService } from '../../system/operating-system'
import { outputOf } from '../../system/programs'
import { system } from '../../system/system'
import type { Cli } from '../cli'
import { defineCommand } from '../command'

/** Long enough for an engine to end its runs, or to open a large data folder. */
const PATIENCE_MS = 30 * SECOND_MS
const POLL_MS = 200

function requireService(): UserService {
  if (system.userService) return system.userService
  throw new Failure(msg('This system has no user services. Use the desktop app, and let it start at login.'))
}

/** The words and variables that start this very installation on this data folder. */
function serveCommand(home: string): [string[], Record<string, string>] {
  const { APPIMAGE, ELECTRON_RUN_AS_NODE, PATH, TICKWHEEL_KEYRING } = process.env
  const [, script = ''] = process.argv
  // An AppImage is mounted at a new place each time, so only its own file can be named.
  const program = APPIMAGE ? [APPIMAGE] : [process.execPath, realpathSync(script)]
  const variables = { PATH, TICKWHEEL_HOME: home, TICKWHEEL_KEYRING, ...(!APPIMAGE && { ELECTRON_RUN_AS_NODE }) }
  const set = Object.entries(variables).filter((entry): entry is [string, string] => Boolean(entry[1]))
  return [[...program, 'serve'], Object.fromEntries(set)]
}

async function engineStarts(cli: Cli): Promise<boolean> {
  for (const endMs = Date.now() + PATIENCE_MS; Date.now() < endMs; await sleep(POLL_MS)) {
    await cli.client.close()
    if (await cli.client.hasEngine()) return true
  }
  return false
}

async function install(cli: Cli): Promise<void> {
  const service = requireService()
  const path = service.path()
  // The unit may be one that the user wrote, with lines of their own.
  if (existsSync(path))
    throw new Failure(msg('{path} exists already. To replace it, run "tickwheel service uninstall" first.', { path }))
  if (await cli.client.hasEngine())
    throw new Failure(msg('Tickwheel is running already. Quit the app or "tickwheel serve" first.'))
  await mkdir(dirname(path), { recursive: true })
  await replaceFile(path, await service.definition(...serveCommand(cli.client.home)))
  try {
    for (const command of service.start()) await outputOf(command, PATIENCE_MS)
    if (!(await engineStarts(cli))) throw new Failure(msg('It was started, but does not answer.'))
  } catch (error) {
    await outputOf(service.stop(), PATIENCE_MS).catch(() => {})
    await rm(path)
    throw new Failure(msg('The service was not installed. {cause}', { cause: messageOf(error).trim() }))
  }
  const summary = msg('Installed {path}. Tickwheel is running, and starts at each login.', { path })
  await cli.printChange({ summary, notes: service.advice ? [service.advice] : [] })
}

async function uninstall(cli: Cli): Promise<void> {
  const service = requireService()
  const path = service.path()
  if (!existsSync(path)) return cli.printChange({ summary: msg('The service is not installed.'), notes: [] })
  const notes = await outputOf(service.stop(), PATIENCE_MS).then(
    () => [],
    (error: unknown) => [msg('It could not be stopped: {cause}', { cause: messageOf(error).trim() })],
  )
  await rm(path)
  await cli.printChange({ summary: msg('Removed {path}. Your jobs and history stay.', { path }), notes })
}

export function register(program: Command, cli: Cli): void {
  const service = defineCommand(
    program,
    'service',
    t('run "serve" in the background from each login'),
    'tickwheel service install',
  )
  defineCommand(
    service,
    'install',
    t('set it up as a systemd user unit or a launchd agent, and start it'),
    'tickwheel service install',
  ).action(() => install(cli))
  defineCommand(service, 'uninstall', t('stop it and remove it'), 'tickwheel service uninstall').action(() =>
    uninstall(cli),
  )
}
