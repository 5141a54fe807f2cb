import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { messageOf } from '../../shared/problem'
import { keepTrying } from './keep-trying'
import { reachEngine } from './reach'
import { removeRedirect, writeRedirect } from './redirect-file'
import { listenOnSocket } from './socket'
import { startWebHost, type WebHost } from './web-host'

export interface Serving extends Omit<WebHost, 'close'> {
  /** What was found damaged or could not be set up. Jobs run regardless. */
  warnings: string[]
  /** For a process that was suspended and goes on. */
  reconcile(): void
  close(): Promise<void>
}

function rendererFolder(): string {
  try {
    return dirname(createRequire(import.meta.url).resolve('#renderer'))
  } catch {
    throw new Error('The files of the window are missing. In a checkout, run "npm run build".')
  }
}

/** Hosts the engine in this process, for a browser and for the command line. */
export async function startServing(home: string, port: number): Promise<Serving> {
  const files = rendererFolder()
  const { local: service, remote } = await reachEngine(home, 'live')
  if (remote) {
    remote.close()
    throw new Error(`Tickwheel is already running on ${home}. "tickwheel open" shows its window.`)
  }
  const web = await startWebHost(service, files, port).catch(async (error: unknown) => {
    await service.close()
    throw error
  })

  const warnings = [...service.notices]
  const warn = (what: string) => (error: unknown) => warnings.push(`${what}: ${messageOf(error)}`)
  const takeSocket = await keepTrying(() => listenOnSocket(home, service), warn('The command line cannot connect yet'))
  const takeRedirect = await keepTrying(
    () => writeRedirect(home, web.windowUrl),
    warn('The file that opens the window cannot be written yet'),
  )

  return {
    ...web,
    warnings,
    reconcile: () => service.reconcile(),
    async close() {
      web.close()
      await takeRedirect()
      // One that cannot be removed holds only a dead token.
      await removeRedirect(home).catch(() => {})
      await (await takeSocket())?.close(() => service.close())
      await service.close()
    },
  }
}
