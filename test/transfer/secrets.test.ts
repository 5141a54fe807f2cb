import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { masked, maskedText } from '../../main/transfer/inline-secrets'
import { typedSecrets, withSecretsMoved } from '../../main/transfer/typed-secrets/move'
import { messageOf } from '../../shared/problem'
import { EXPORT_FORMATS } from '../../shared/transfer'
import { jobSet, machine, reminder, script, tally } from './machine'

const withEnv = (env: object, secret?: object) => jobSet([script('A', {}, { env, secret })])
const withCommand = (command: string, more = {}) => jobSet([script('A', more, { command })])

const VARIABLES = {
  DATABASE_URL: 'postgres://app:hunter2@db/app',
  SSHPASS: 'hunter2',
  GITHUB_PAT: 'hunter2',
  AUTHORIZATION: 'Basic hunter2',
  SLACK_WEBHOOK: 'https://hooks.slack.com/services/T0/B0/hunter2',
  CURL_OPTIONS: 'curl -u me:hunter2',
  LEVEL: '2',
}

describe('in variables', () => {
  test.each(EXPORT_FORMATS)('an export as %s leaves them out, by name and by value', async (format) => {
    const here = await machine()
    await here.import(withEnv(VARIABLES), { enable: true })
    const report = await here.export({ format })
    expect(JSON.stringify(report)).not.toContain('hunter2')
    const inClear = report.notes.filter((note) => note.startsWith('Written in clear: CURL_OPTIONS and LEVEL.'))
    expect(inClear).toHaveLength(report.count)
  })

  test('no preview, report or change shows one, from the file or from here', async () => {
    const here = await machine()
    const first = withEnv({ ...VARIABLES, CODE: '8642' }, { CODE: true })
    expect(JSON.stringify([await here.preview(first), await here.import(first)])).not.toMatch(/hunter2|8642/)
    for (const text of [
      first.replaceAll('hunter2', 'hunter3'),
      withEnv({ CODE: '8642' }),
      withEnv({}),
      jobSet([reminder('A', { kind: 'manual' })]),
      withEnv({ SSHPASS: null, CODE: null }, { SSHPASS: false, CODE: false }),
    ])
      expect(JSON.stringify(await here.preview(text))).not.toMatch(/hunter|8642/)
  })

  test('the old value of a variable that the file makes secret is not shown', async () => {
    const here = await machine()
    await here.import(withEnv({ CODE: '8642' }))
    expect(JSON.stringify(await here.preview(withEnv({ CODE: null }, { CODE: true })))).not.toContain('8642')
  })

  test('a new value is a change, the same value is none, and null keeps the value', async () => {
    const here = await machine()
    await here.import(withEnv({ DB_PASSWORD: 'hunter2' }))
    await here.import(withEnv({ DB_PASSWORD: null, MORE: '1' }, { DB_PASSWORD: false }))
    expect(tally(await here.preview(withEnv({ DB_PASSWORD: 'hunter2', MORE: '1' })))).toBe('1 unchanged')
    expect((await here.preview(withEnv({ DB_PASSWORD: 'other', MORE: '1' }))).items[0]).toMatchObject({
      changes: [{ field: 'action.env.DB_PASSWORD', before: '(secret)', after: '(another secret)' }],
      notes: [],
    })
  })

  test('a copy shares the values that its file leaves out', async () => {
    const here = await machine()
    await here.import(withEnv({ DB_PASSWORD: 'hunter2' }))
    await here.import(withEnv({ DB_PASSWORD: null, MORE: '1' }), { onConflict: 'both' })
    const copy = jobSet([script('A (imported)', {}, { env: { DB_PASSWORD: 'hunter2', MORE: '1' } })])
    expect(tally(await here.preview(copy))).toBe('1 unchanged')
  })
})

describe('typed into a command', () => {
  test.each([
    'PGPASSWORD=§ pg_dump app',
    "export API_TOKEN='§'; sync",
    'docker run --env=DB_PASSWORD="§" app',
    'backup --password § --to /mnt',
    'mysqldump -u root -p§ app > app.sql',
    'sshpass -p § ssh host',
    'curl -fsS -u me:§ https://example.org',
    'curl -H "Authorization: Bearer §" https://example.org',
    "curl -H 'X-Api-Key: §' https://example.org",
    `curl -d '{"user": "me", "password": "§"}' https://example.org`,
    'curl "https://www.duckdns.org/update?domains=me&token=§&ip="',
    'git pull https://me:§@example.org/notes.git',
    'sync && curl https://hc-ping.com/§',
    'curl -d @- https://hooks.slack.com/§',
    'echo § | sudo -S reboot',
    'openssl enc -pass pass:§ -in a',
    'echo § | docker login -u me --password-stdin',
    "printf '%s' '§' | gpg --batch --passphrase-fd 0 -c notes",
    'zip -r -P § notes.zip notes',
    'smbclient //nas/home -U me%§ -c ls',
    'sqlplus -s scott/§@db @report.sql',
    'sqlcmd -S db -U sa -P § -i report.sql',
    'ldapsearch -x -D cn=me -w § uid=you',
    'plink -pw § me@host uptime',
    'sync.exe /user:me /password:§',
    "Sync-Notes -Password '§'",
    "ConvertTo-SecureString '§' -AsPlainText -Force",
  ])('%s', (command) => {
    const [typed, leftOut] = ['hunter2-hunter2', 'SECRET_LEFT_OUT'].map((secret) => command.replace('§', secret))
    expect(masked(script('A', {}, { command: typed })).job.action.command).toBe(leftOut)
    expect([typed, leftOut].map((text) => maskedText(text))).toEqual([leftOut, leftOut])
  })

  test('a token is known by its looks alone', () => {
    expect(maskedText(`deploy ghp_${'aB3'.repeat(12)} now`)).toBe('deploy SECRET_LEFT_OUT now')
    expect(maskedText(`X=ghp_${'aB3'.repeat(12)} deploy`)).toBe('X=SECRET_LEFT_OUT deploy')
  })

  test.each([
    'TOKEN=$(cat ~/.token) sync',
    'curl -H "Authorization: Bearer $TOKEN" -u "me:$PASSWORD" https://example.org:8443/a@b',
    'restic --password-file=/etc/restic.pw backup ~/Documents',
    'SSH_KEY=~/.ssh/id_ed25519 sync',
    'sort --key=2 names && mkdir -p out && ssh -p 2222 me@host',
    'ffmpeg -i a.mov -pass 1 b.mp4 && x264 --pass 2 a.y4m',
    'echo done | mail me && zip -r notes.zip notes',
    'psql --no-password app && mysqldump -p app',
    'tar czf ~/bk/notes-2027-01-13.tgz ~/notes',
    'mount /dev/disk/by-uuid/0a3f9c1e-7b2d-4e6f-8a1c-5d9e3b7f2c40',
    'git checkout 0a3f9c1e7b2d4e6f0a3f9c1e7b2d4e6f0a3f9c1e',
    'mount UUID=0a3f9c1e-7b2d-4e6f-8a1c-5d9e3b7f2c40',
    'echo "token: $TOKEN"; echo "Password expires soon"',
  ])('%s holds none', (command) => {
    expect(maskedText(command)).toBe(command)
  })

  test('it is stored, shown nowhere, and kept when the export comes back', async () => {
    const here = await machine()
    const crontab = '@daily mysqldump -phunter2 app\n'
    const shown = [await here.preview(crontab), await here.import(crontab, { enable: true })]
    for (const format of EXPORT_FORMATS) shown.push(await here.export({ format }))
    shown.push(await here.preview(crontab.replace('hunter2', 'hunter3')))
    expect(JSON.stringify(shown)).not.toContain('hunter')
    expect(tally(shown.at(-1))).toBe('1 changed')

    const { text, notes } = await here.export()
    expect(notes).toEqual([expect.stringContaining('a secret that is typed into it is left out')])
    expect(tally(await here.preview(text))).toBe('1 unchanged')
    await here.import(text.replace('@daily', '@hourly'))
    expect((await here.jobs())[0].action.command).toBe('mysqldump -phunter2 app')
  })

  test('it is put back only into the very text that it came from', async () => {
    const here = await machine()
    const [one, two] = ['curl -u me:§ https://one.example', 'curl -u me:§ https://two.example']
    const typed = [one.replace('§', 'first'), two.replace('§', 'second')]
    const [oneLeftOut, twoLeftOut] = [one, two].map((text) => text.replace('§', 'SECRET_LEFT_OUT'))
    await here.import(withCommand(typed[0], { conditions: { check: typed[1] } }))
    await here.import(withCommand(twoLeftOut, { conditions: { check: oneLeftOut } }))
    expect(await here.jobs()).toMatchObject([{ action: { command: typed[1] }, conditions: { check: typed[0] } }])

    await here.import(withCommand(typed.join('; ')))
    await here.import(withCommand(`${twoLeftOut}; ${oneLeftOut}`), { enable: true })
    expect(await here.jobs()).toMatchObject([{ enabled: false, action: { command: `${twoLeftOut}; ${oneLeftOut}` } }])
  })

  test.each([
    'find /var/backups/mysql -print',
    'cd /var/backups && find mysql -print',
    'sudo find /var/lib/mysql -perm 600',
    'tar czf mysql.tgz -p data',
    'cp ~/zip -P copy',
    'MAX_TOKENS=4096 summarise --token-limit=200',
  ])('%s is exported as it is', (command) => {
    expect(masked(script('A', {}, { command })).job.action.command).toBe(command)
  })

  test.each([
    '/opt/lampp/mysqldump -p§',
    'cd /tmp && LANG=C mysql -p§',
    'sudo -u me nice /usr/bin/mysqldump -p§',
    'docker exec db mysqldump -uroot -p§ app',
    `ssh host 'mysql -p§'`,
    '~/bin/quietly mysqldump -p§',
    'find . -exec mysql -p§ ;',
    '"C:\\Program Files\\MySQL\\bin\\mysqldump.exe" -p§',
    'if true; then mysql -p§; fi',
  ])('%s has a program that takes one', (command) => {
    const { job } = masked(script('A', {}, { command: command.replace('§', 'hunter2') }))
    expect(job.action.command).toBe(command.replace('§', 'SECRET_LEFT_OUT'))
  })

  test('a word that is marked as none is exported, and any other is still left out', () => {
    const action = { command: 'tool --token public && tool --token hunter2', notSecret: ['public'] }
    expect(masked(script('A', {}, action)).job.action.command).toBe(
      'tool --token public && tool --token SECRET_LEFT_OUT',
    )
  })

  test
    .runIf(process.platform !== 'win32')
    .each([
      'show --password hunter2',
      `show --password 'a b$c"d' -u`,
      `show "https://me:hunter2@host" 'TOKEN=abc&x' "?token=hunter2"`,
      `show -d '{"password": "it is"}' --token hunter2 --secret hunter2`,
      `show "it's" "$(show --password 'a  b')" --password "c'd"`,
    ])('%s does the same with its secrets in variables', (command) => {
    const output = ({ command, env }) =>
      execFileSync('sh', ['-c', `show() { printf '[%s]' "$@"; }; ${command}`], { env, encoding: 'utf8' })
    const action = { kind: 'script', command, env: { PASSWORD: 'taken' } }
    const moved = withSecretsMoved(action)
    expect(typedSecrets(moved)).toEqual([])
    expect(Object.values(moved.env)).toEqual(['taken', ...new Set(typedSecrets(action))])
    expect(output(moved)).toBe(output(action))
  })

  test.each(['show --password a\\b', `cat <<'END'\npassword=hunter2\nEND`])(
    '%j is left for the user to move',
    (command) => {
      expect(withSecretsMoved({ kind: 'script', command })).toBeUndefined()
    },
  )

  test('a name that repeats the command is masked too, and a check', async () => {
    const here = await machine()
    const command = 'PGPASSWORD=hunter2 psql'
    await here.call('jobs.save', { job: script(command, { conditions: { check: command } }, { command }) })
    const { text } = await here.export()
    expect(text).not.toContain('hunter2')
    expect(tally(await here.preview(text))).toBe('1 unchanged')
  })

  test('a command that lacks its secret runs nowhere', async () => {
    const old = await machine()
    await old.import(withCommand('mysqldump -phunter2 app'), { enable: true })
    expect((await old.export({ format: 'crontab' })).text).toContain('\n#30 2 * * * mysqldump -pSECRET_LEFT_OUT app')
    const [item] = (await (await machine()).import((await old.export()).text, { enable: true })).items
    expect(item).toMatchObject({ approval: 'needed', job: { enabled: false } })
    expect(item.notes.join()).toContain('Replace SECRET_LEFT_OUT')
  })

  test('a preview says when the hidden part could be a command', async () => {
    const [item] = (await (await machine()).preview(withCommand("echo 'TOKEN=';touch x;echo ''"))).items
    expect(item.notes.join()).toContain('signs that a shell could run')
  })
})

test.each([
  ['a missing colon', withEnv({ DB_PASSWORD: 'hunter2' }).replace('"DB_PASSWORD":', '"DB_PASSWORD"')],
  ['a value without quotes', withEnv({ DB_PASSWORD: 'hunter2' }).replace('"hunter2"', 'hunter2')],
  ['a number', withEnv({ DB_PASSWORD: 864286 })],
  ['variables as one text', withEnv('CODE=hunter2')],
  ['a value in the key', withEnv({ 'CODE=hunter2': '' })],
  ['a value in place of a mark', withEnv({}, { CODE: 'hunter2' })],
  ['a quote that is never closed', 'CODE="hunter2\n@daily x'],
  ['shell syntax', 'export CODE=hunter2\nCODE: hunter2\nhunter2\n9hunter2\n@daily x'],
  ['a wrong minute', '61 * * * * curl -u me:hunter2 host'],
  ['a missing time field', '0 0 * * PGPASSWORD=hunter2 pg_dump'],
  ['comments', '#CODE=hunter2\n@daily x\n#0 1 * * * mysql -phunter2\n# was curl -u me:hunter2\n@daily y'],
])('a file with %s is not quoted where a secret may be', async (_, text) => {
  const answer = await (await machine()).preview(text).then(JSON.stringify, messageOf)
  expect(answer).toMatch(/invalid|not valid|commented out/)
  expect(answer).not.toMatch(/hunter2|864286/i)
})
