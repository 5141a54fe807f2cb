import { pathToFileURL } from 'node:url'
import type { Command } from 'commander'
import { t } from '../../../shared/messages/say'
import { msg } from '../../../shared/messages/text'
import { Failure, textOf } from '../../../shared/problem'
import { readRedirect } from '../../headless/redirect-file'
import { redirectFile } from '../../system/paths'
import type { Cli } from '../cli'
import { defineCommand, wholeNumberIn } from '../command'
import { onInterrupt } from '../signals'
import { toJson } from '../text'

async function openBrowser(cli: Cli): Promise<void> {
  const { default: open } = await import('open')
  const complain = (error: unknown): void =>
    cli.note(msg('No browser could be started: {cause}', { cause: textOf(error) }))
  await open(redirectFile(cli.client.home)).then((child) => child.on('error', complain), complain)
}

/** The token is shown only to a terminal, since anything else may be a log. */
function announce(cli: Cli, windowUrl: string): void {
  const address = process.stdout.isTTY ? windowUrl : `${new URL(windowUrl).origin}/`
  const open = pathToFileURL(redirectFile(cli.client.home)).href
  const line = process.stdout.isTTY
    ? t('Tickwheel is running at {address}', { address })
    : t('Tickwheel is running at {address} (for the window, run "tickwheel open" or open {open} in a browser)', {
        address,
        open,
      })
  cli.write(`${cli.json ? toJson({ address, open }, 0) : line}\n`)
}

async function serve(cli: Cli, options: { port?: number; open?: boolean }): Promise<void> {
  // Before the engine starts, so that no signal finds runs in flight and no handler.
  const interrupted = new Promise((resolve) => onInterrupt(resolve))
  const { startServing } = await import('../../headless/serve')
  const serving = await startServing(cli.client.home, options.port ?? 0)
  process.on('SIGCONT', serving.reconcile)
  announce(cli, serving.windowUrl)
  for (const warning of serving.warnings) cli.note(warning)
  if (options.open) await openBrowser(cli)
  await interrupted
  process.off('SIGCONT', serving.reconcile)
  await serving.close()
}

async function openWindow(cli: Cli): Promise<void> {
  if (!(await cli.client.hasEngine()))
    throw new Failure(msg('Tickwheel is not running. Start it with "tickwheel serve --open".'))
  const windowUrl = await readRedirect(cli.client.home)
  if (!windowUrl)
    throw new Failure(msg('The desktop app is running. Launch it again, or use its tray icon, for the window.'))
  announce(cli, windowUrl)
  await openBrowser(cli)
}

export function register(program: Command, cli: Cli): void {
  defineCommand(program, 'serve', t('run the scheduler here, with its window in a browser'), 'tickwheel serve --open')
    .option('--port <n>', t('the port on 127.0.0.1 (any free one by default)'), wholeNumberIn(0, 65_535))
    .option('--open', t('open the window in the default browser'))
    .action((options) => serve(cli, options))

  defineCommand(program, 'open', t('open the window of a running "serve"'), 'tickwheel open').action(() =>
    openWindow(cli),
  )
}
