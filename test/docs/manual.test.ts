// Holds the manual to the product: its commands run, and its links lead somewhere.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { inProcessProduct } from '../support/in-process'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const DOCS = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))
const PAGES = ['README.md', 'README.zh-CN.md', 'CHANGELOG.md', ...DOCS.map((name) => `docs/${name}`)]

/** These would reach a host, the system's services or the real crontab, so only their commands and options are checked. */
const NOT_RUN = /^tickwheel (serve|service|channels \w+|calendars \w+)|--find --|--my-crontab|--ping|sftp:/

const SYNC = [`tickwheel add Sync --cron '0 3 * * *' --command 'echo synced'`, 'tickwheel run Sync']
const NIGHTLY = [
  'tickwheel add Nightly --manual --source ~/Documents --destination /media/Backup',
  'tickwheel run Nightly',
]

/** What a page's examples take to be there already. */
const GIVEN = {
  'docs/calendars.md': [`tickwheel add 'stand-up weekdays at 9am'`],
  'docs/history.md': SYNC,
  'docs/import-export.md': SYNC,
  'docs/job-sets.md': SYNC,
  'docs/restoring.md': NIGHTLY,
}

const read = (page) => readFileSync(resolve(ROOT, page), 'utf8').replaceAll('\r\n', '\n')
const withoutCode = (text) => text.replace(/^```.*?^```/gms, '')

function blocksOf(text, language) {
  return [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].filter((block) => block[1] === language).map((block) => block[2])
}

function commandsOf(text) {
  const lines = blocksOf(text, 'sh').flatMap((block) => block.replaceAll('\\\n', '').split('\n'))
  return lines.filter((line) => line.startsWith('tickwheel '))
}

/** Reads a line as a shell would, with the home folder and the drives moved into the scratch folder. */
function parse(line, home) {
  const words = line.match(/'[^']*'|#.*|\S+/g).filter((word) => !word.startsWith('#'))
  const expand = (word) => word.replace(/^~(?=\/)/, home).replace(/^\/media/, join(home, 'media'))
  const args = words.slice(1).map((word) => (word.startsWith("'") ? word.slice(1, -1) : expand(word)))
  const redirect = args.indexOf('>')
  return redirect < 0 ? { args } : { args: args.slice(0, redirect), output: resolve(home, args[redirect + 1]) }
}

function scratchHome() {
  const product = inProcessProduct({ API_TOKEN: 'made-up-token', SHELL: '/bin/sh' })
  const home = join(product.folder, 'home')
  for (const folder of ['Documents', 'Pictures', 'Downloads', 'dotfiles', 'dumps', 'media/Backup', 'media/Offsite'])
    mkdirSync(join(home, folder), { recursive: true })
  writeFileSync(join(home, 'Documents/report.odt'), 'report')
  const run = (args, stdin?) => product.run(args, { cwd: home, stdin, env: { HOME: home, USERPROFILE: home } })
  return { product, home, run }
}

/** Help is printed for a mistyped command too, so the usage line has to name it. */
async function expectKnown(args, run) {
  const words = args.slice(0, ['service', 'channels', 'calendars'].includes(args[0]) ? 2 : 1)
  const { stdout } = await run([...words, '--help'])
  expect(stdout).toContain(`Usage: tickwheel ${words.join(' ')} `)
  const options = stdout.match(/(?<=^ +(-\w, )?)--[\w-]+/gm)
  expect(options).toEqual(expect.arrayContaining(args.filter((arg) => arg.startsWith('--'))))
}

async function expectToWork(line, { home, run }) {
  const { args, output } = parse(line, home)
  if (NOT_RUN.test(line)) return expectKnown(args, run)
  const { status, stdout, stderr } = await run(args)
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0)
  if (output) writeFileSync(output, stdout)
}

// The examples are written for a POSIX shell.
describe.skipIf(process.platform === 'win32')('the commands work as written', () => {
  test.each(PAGES.filter((page) => commandsOf(read(page)).length > 0))('%s', async (page) => {
    const scratch = scratchHome()
    const [here, elsewhere = ''] = read(page).split('## On a new computer')
    for (const line of [...(GIVEN[page] ?? []), ...commandsOf(here)]) await expectToWork(line, scratch)
    scratch.product.home += '-of-a-new-computer'
    for (const line of commandsOf(elsewhere)) await expectToWork(line, scratch)
  })
})

test('the job sets in the manual are valid', async () => {
  const { run } = scratchHome()
  const sets = PAGES.flatMap((page) => blocksOf(read(page), 'json'))
  expect(sets.length).toBeGreaterThan(0)
  for (const set of sets) {
    const { stdout } = await run(['import', '-', '--dry-run', '--json'], set)
    expect(JSON.parse(stdout).items.map((item) => item.status)).toEqual(JSON.parse(set).jobs.map(() => 'new'))
  }
})

/** As GitHub makes them. */
function anchorsOf(page) {
  const headings = withoutCode(read(page)).match(/(?<=^#+ ).*/gm)
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} -]/gu, '')
      .replaceAll(' ', '-'),
  )
}

function linksOf(page) {
  const links = withoutCode(read(page)).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []
  return links.map((link) => {
    const [path, anchor] = link.split('#')
    return { link, anchor, file: path ? resolve(ROOT, dirname(page), path) : resolve(ROOT, page) }
  })
}

test('every link leads to a file, and to a heading in it', () => {
  const isBroken = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(isBroken)
      .map(({ link }) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file)
  expect(DOCS.filter((name) => !linked.includes(join(ROOT, 'docs', name)))).toEqual([])
})
