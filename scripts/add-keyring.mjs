// electron-builder calls this for each build. npm fetches only this machine's binding for the keyring, so a build for
// another system or processor gets its own here.
import { execFileSync, execSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Arch } from 'electron-builder'

const SUFFIXES = { linux: '-gnu', win32: '-msvc', darwin: '' }

export default function afterPack({ appOutDir, arch, electronPlatformName: platform, packager }) {
  const name = `@napi-rs/keyring-${platform}-${Arch[arch]}${SUFFIXES[platform]}`
  const folder = join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked', 'node_modules', name)
  if (existsSync(folder)) return
  const lock = JSON.parse(readFileSync(join(packager.projectDir, 'package-lock.json'), 'utf8'))
  const { version, integrity } = lock.packages[`node_modules/${name}`]
  mkdirSync(folder, { recursive: true })
  // Through a shell, because on Windows npm is a batch file.
  const [packed] = JSON.parse(execSync(`npm pack ${name}@${version} --json --prefer-offline`, { cwd: folder }))
  if (packed.integrity !== integrity) throw new Error(`${name} is not the package that package-lock.json names.`)
  execFileSync('tar', ['-xzf', packed.filename, '--strip-components=1'], { cwd: folder })
  rmSync(join(folder, packed.filename))
}
