import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { BUILT_COMMAND, until } from '../support/product'
import { scratchProduct } from '../support/scratch-product'

const has = (program) => which.sync(program, { nothrow: true }) !== null

describe.skipIf(process.platform === 'win32')('edit with no options', () => {
  const editing = (product, script) => product.run(['edit', 'Sync'], { env: { EDITOR: `sed -i.bak -e '${script}'` } })
  const withJob = async () => {
    const product = scratchProduct()
    await product.json(['add', 'Sync', '--every', '1h', '--command', 'date', '--env', 'API_TOKEN=hunter2hunter2'])
    return product
  }

  test('saves what was changed in the editor, and keeps a secret that it never shows', async () => {
    const product = await withJob()
    expect((await product.run(['edit', 'Sync'], { env: { EDITOR: 'cat' } })).stdout).toMatch(
      /"API_TOKEN": null[^]*Nothing was changed/,
    )
    const command = 'test ${#API_TOKEN} = 14'
    expect((await editing(product, `s/"date"/"${command}"/`)).status).toBe(0)
    expect((await product.json(['show', 'Sync'])).action.command).toBe(command)
    expect((await product.json(['run', 'Sync'])).outcome).toBe('succeeded')
  })

  test.for([
    ['s/"1h"/"hourly"/', '"hourly" is not a duration', 'hourly'],
    ['s/"date",/"date" oops/', 'ine ', 'oops'],
  ])('a mistake changes nothing and keeps the text: %s', async ([script, cause, typed]) => {
    const product = await withJob()
    const { status, stderr } = await editing(product, script)
    const file = /kept in (.*)/.exec(stderr)[1]
    onTestFinished(() => rmSync(dirname(file), { recursive: true }))
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)])
    expect(readFileSync(file, 'utf8')).toContain(typed)
    expect((await product.json(['show', 'Sync'])).schedule.every).toBe('1h')
  })
})

const SHELLS = {
  bash: ['bash --norc', 'source /usr/share/bash-completion/bash_completion; source <(tickwheel completion bash)'],
  zsh: ['zsh -f', 'autoload -U compinit; compinit -uD; source <(tickwheel completion zsh)'],
  fish: ['fish --no-config', 'tickwheel completion fish | source'],
}

describe.each(Object.entries(SHELLS))('Tab in %s', (shell, [start, load]) => {
  const isThere =
    has('tmux') && has(shell) && (shell !== 'bash' || existsSync('/usr/share/bash-completion/bash_completion'))

  test.runIf(isThere)('completes commands, options and names, and a name stays text', async () => {
    const product = scratchProduct()
    const { folder } = product
    const name = 'Nightly $(touch ran) it\'s "due" *'
    await product.json(['add', '--name', name, '--every', '1h'])
    writeFileSync(join(folder, 'tickwheel'), `#!/bin/sh\nexec '${process.execPath}' '${BUILT_COMMAND}' "$@"\n`, {
      mode: 0o755,
    })
    const env = {
      PATH: `${folder}:${process.env.PATH}`,
      HOME: folder,
      TICKWHEEL_HOME: product.home,
      TICKWHEEL_KEYRING: 'off',
    }
    const tmux = (...args) =>
      spawnSync('tmux', ['-S', join(folder, 'tmux'), ...args], { env, cwd: folder, encoding: 'utf8' }).stdout
    const type = async (keys, expected) => {
      tmux('send-keys', '--', ...keys)
      await until(() => tmux('capture-pane', '-p').includes(expected))
    }
    // Without this folder, fish starts a background program that fills it and outlives the test.
    mkdirSync(join(folder, '.local/share/fish/generated_completions'), { recursive: true })
    tmux('new-session', '-d', '-x', '200', start)
    onTestFinished(() => void tmux('kill-server'))

    await type([`${load}; echo "lo"aded`, 'Enter'], 'loaded')
    await type(['tickwheel disa', 'Tab'], 'tickwheel disable')
    await type(['Nig', 'Tab'], 'Nightly')
    await type(['--js', 'Tab'], '--json')
    await type(['Enter'], '"summary"')
    expect(await product.json(['list'])).toMatchObject([{ name, enabled: false }])
    expect(existsSync(join(folder, 'ran'))).toBe(false)
    tmux('send-keys', 'exit', 'Enter')
    await until(() => tmux('list-sessions') === '')
  })
})
