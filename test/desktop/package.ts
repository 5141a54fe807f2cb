// The packaged app: the build in the folder that TEST_RELEASE names, or else one that is made here, once.
import { execFile } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { ROOT } from './app'

/** A machine that cannot download Electron names an x64 copy of it, and the flags that the copy needs. */
const { TEST_RELEASE, ELECTRON_DIST, ELECTRON_DIST_VERSION, ELECTRON_FLAGS = '' } = process.env
export const FLAGS = ELECTRON_FLAGS.split(' ').filter(Boolean)

const LAYOUTS = {
  linux: { folder: /^linux.*-unpacked$/, program: 'tickwheel-app', resources: 'resources' },
  win32: { folder: /^win.*-unpacked$/, program: 'Tickwheel.exe', resources: 'resources' },
  darwin: {
    folder: /^mac(-arm64)?$/,
    program: 'Tickwheel.app/Contents/MacOS/Tickwheel',
    resources: 'Tickwheel.app/Contents/Resources',
  },
}

async function build(): Promise<string> {
  const output = mkdtempSync(join(tmpdir(), 'tickwheel-release-'))
  process.once('exit', () => rmSync(output, { recursive: true, force: true }))
  const copy = ['--x64', `-c.electronDist=${ELECTRON_DIST}`, `-c.electronVersion=${ELECTRON_DIST_VERSION}`]
  const args = ['--dir', `-c.directories.output=${output}`, ...(ELECTRON_DIST ? copy : [])]
  await promisify(execFile)(process.execPath, ['node_modules/electron-builder/cli.js', ...args], { cwd: ROOT })
  return output
}

let release: Promise<string> | undefined

export async function packagedApp() {
  const output = TEST_RELEASE ? resolve(TEST_RELEASE) : await (release ??= build())
  const layout = LAYOUTS[process.platform]
  const folder = join(
    output,
    readdirSync(output).find((name) => layout.folder.test(name))!,
  )
  const resources = join(folder, layout.resources)
  const script = join(resources, 'bin', 'tickwheel')
  const command = process.platform === 'win32' ? ['cmd.exe', '/d', '/c', `${script}.cmd`] : [script]
  return { program: join(folder, layout.program), resources, command }
}
