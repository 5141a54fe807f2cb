import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { Product, until } from '../support/product'

let product: Product
beforeEach(() => void (product = new Product()))
afterEach(() => product.dispose())

/** The scratch folder is where Electron is looked for, and also holds the only browser. */
function start(display: string | undefined, electron?: string) {
  if (electron) writeFileSync(join(product.folder, 'electron'), `#!/bin/sh\n${electron}`, { mode: 0o755 })
  const env = { DISPLAY: display, WAYLAND_DISPLAY: undefined, ELECTRON_OVERRIDE_DIST_PATH: product.folder }
  const noBrowser = { BROWSER: 'true', XDG_CURRENT_DESKTOP: 'X-Generic', PATH: product.folder }
  return product.start([], {
    command: [process.execPath, 'scripts/start.mjs'],
    cwd: process.cwd(),
    env: { ...env, ...noBrowser },
  })
}

describe.skipIf(process.platform !== 'linux')('npm start', () => {
  test.each([
    ['There is no display', undefined, undefined],
    ['Electron could not be downloaded', ':987', undefined],
    ['Electron could not start (no libgtk-3)', ':987', 'echo "no libgtk-3" >&2; echo more >&2; exit 127'],
  ])('says "%s" in one line, and serves', async (cause, display, electron) => {
    const { child, output, ended } = start(display, electron)
    await until(() => output.stdout.includes('127.0.0.1'))
    expect(output.stderr.split('\n').filter((line) => /Electron|display|more/.test(line))).toEqual([
      `${cause}, so Tickwheel starts in a browser instead, with "tickwheel serve".`,
    ])
    expect((await product.json(['status'])).engineRunning).toBe(true)
    child.kill('SIGTERM')
    expect((await ended).status).toBe(0)
  })

  test('does not serve when the app itself gives up', async () => {
    const { ended } = start(':987', 'echo "Tickwheel cannot start: newer data" >&2; exit 1')
    expect(await ended).toEqual({ status: 1, stdout: '', stderr: 'Tickwheel cannot start: newer data\n' })
  })
})
