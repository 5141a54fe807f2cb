// Installs Tickwheel from `npm pack`, and runs test/windows against that copy under Windows's Node. On another system
// it needs a `windows-node` on PATH that starts node.exe on Wine. An argument picks tests by name.
import { execSync, spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'
import which from 'which'

const checkout = resolve(fileURLToPath(import.meta.url), '../..')
const isWindows = process.platform === 'win32'
const node = isWindows ? process.execPath : which.sync('windows-node', { nothrow: true })
if (!node) {
  console.error('These tests need Windows, or a "windows-node" on PATH. See docs/architecture.md.')
  process.exit(1)
}

const scratch = mkdtempSync(join(tmpdir(), 'tickwheel-windows-'))
// Through a shell, because on Windows npm is a batch file.
const npm = (words) =>
  execSync(`npm ${words} --loglevel=error`, { cwd: scratch, stdio: ['ignore', 'ignore', 'inherit'] })

try {
  npm(`pack "${checkout}"`)
  const forWine = isWindows ? '' : '--os=win32 --cpu=x64 --ignore-scripts'
  npm(`install --prefix . --prefer-offline --no-audit ${forWine} ./${readdirSync(scratch)[0]}`)
  // From inside the package, the tests find its command, its helpers and its libraries as its own code does.
  const outDir = join(scratch, 'node_modules', 'tickwheel', 'dist', 'test')
  await build({
    root: checkout,
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['node-notifier'] },
    build: { ssr: 'test/windows/suite.ts', outDir, rolldownOptions: { output: { entryFileNames: 'suite.mjs' } } },
  })
  const only = process.argv.slice(2).map((name) => `--test-name-pattern=${name}`)
  const { status } = spawnSync(node, ['--test-reporter=spec', ...only, 'suite.mjs'], { cwd: outDir, stdio: 'inherit' })
  process.exitCode = status ?? 1
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
}
