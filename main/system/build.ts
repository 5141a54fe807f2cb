// The program's own files. An update replaces them while the old program is still running, and parts of two builds
// must not work together: they may disagree about what a call or a stored value means.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { msg } from '../../shared/messages/text'
import { Failure } from '../../shared/problem'

const require = createRequire(import.meta.url)

export class Updated extends Failure {
  constructor() {
    super(msg('Tickwheel was updated and must restart. Quit the app, or end "tickwheel serve", and start it again.'))
  }
}

/** Only Electron can read inside its archive, so the installer leaves a copy beside it for everything else. */
export function unpacked(path: string): string {
  return path.replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked')
}

/** The built file of a NAME.helper.ts or a NAME.worker.ts, given as `NAME.helper` or `NAME.worker`. */
export function builtFile(name: string): string {
  return unpacked(require.resolve(`#built/${name}`))
}

/** A hash of the built code. There is none while an update is under way. */
function installedBuild(): string | undefined {
  try {
    return readFileSync(unpacked(require.resolve('#build-id')), 'utf8')
  } catch {
    return undefined
  }
}

export const RUNNING_BUILD = installedBuild()

export function wasUpdated(): boolean {
  return installedBuild() !== RUNNING_BUILD
}
