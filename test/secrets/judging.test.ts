import { expect, test } from 'vitest'
import { withoutSecretValues } from '../../main/store/secrets/scrub'
import { isSecret, isSecretValue } from '../../shared/secrets'

const judged = (name, value) => isSecret({ env: { [name]: value } }, name)

test.each(
  `SSHPASS GITHUB_PAT AUTHORIZATION SLACK_WEBHOOK PGPASSWORD MYSQL_PWD DB_PASS DBPASS BORG_PASSPHRASE apiKey
  AWS_SECRET_ACCESS_KEY npm_config__auth NGROK_AUTHTOKEN WIFI_PSK SESSION_COOKIE db.pass`.split(/\s+/),
)('%s is a secret by its name', (name) => expect(judged(name, 'x')).toBe(true))

test.each(
  'PATH PWD OLDPWD SSH_AUTH_SOCK SSH_ASKPASS GIT_AUTHOR_NAME BYPASS KEYBOARD MONKEY PATTERN PING_HOST'.split(' '),
)('%s is not', (name) => expect(judged(name, 'x')).toBe(false))

test.each([
  'postgres://app:hunter2@db.example/app',
  'redis://:hunter2@cache.example',
  'rest:https://me:p/w@backup.example/',
  'app:hunter2@tcp(db.example:3306)/app',
  'Server=db;User Id=sa;Password=hunter2;',
  'host=db password=hunter2',
  '{"client_secret": "hunter2"}',
  '--user me --password hunter2',
  'Bearer abcdefgh',
  'Authorization: Basic bWU6aHVudGVyMg==',
  'https://api.example/v1?key=abc',
  'https://hooks.slack.com/services/T0/B0/xyz',
  'https://discord.com/api/webhooks/1/xyz',
  'https://status.example/ping/5bf66975-d4c7-4bf5-bcc8-b8d8a82ea278',
  '-----BEGIN OPENSSH PRIVATE KEY-----\nabc',
  `ghp_${'Ab1'.repeat(12)}`,
  'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln',
  '9f86d081884c7d659a2feaa0c55ad015',
  'wJalrXUtnFEMI/K7MDENG/bPxRfiCYz9Qw3kLm2P',
])('%j is a secret by itself', (value) => expect(judged('SETTING', value)).toBe(true))

test.each([
  'postgres://app@db.example:5432/app',
  'https://example.org:8080/users/me@example.org',
  'https://example.org/reports/2027-01-02/quarterly-figures?page=2',
  'ssh://git@example.org:22/me/repo.git',
  'me@example.org:backups',
  '/usr/local/bin:/home/me/.nvm/versions/node/v20.19.0/bin',
  'en_GB.UTF-8',
  'Basic settings for the office',
  'my-project-backup-2027-eu-west-1',
  'ThisIsALongCamelCaseName2027',
  '--password-file /etc/restic/pw',
  '',
])('%j is not', (value) => expect(judged('SETTING', value)).toBe(false))

test('a number of tokens is no token', () => {
  const variables = {
    MAX_TOKENS: '4096',
    TOKEN_TTL: '30d',
    PASSWORD_MIN_LENGTH: '12',
    MAX_PASSWORD: '123456',
    PIN: '4096',
  }
  expect(Object.keys(variables).filter((name) => judged(name, variables[name]))).toEqual(['MAX_PASSWORD', 'PIN'])
})

test('an identifier may look random, and the user has the last word', () => {
  expect(judged('GIT_COMMIT', '9f86d081884c7d659a2feaa0c55ad015a3bf4f1b')).toBe(false)
  const variables = { env: { TOKEN: 'x', LEVEL: '3' }, secret: { TOKEN: false, LEVEL: true } }
  expect(['TOKEN', 'LEVEL', 'toString'].map((name) => isSecret(variables, name))).toEqual([false, true, false])
})

test('the longest values of repeated text are judged without backtracking for ever', () => {
  for (const unit of ['a', 'a:', '://', '://a:', 'sk-', ' eyJ', 'Bearer ', ': Bearer aaaaaaaa', '//hooks.'])
    expect(isSecretValue(`${unit.repeat(100_000 / unit.length)} `)).toBe(false)
})

test('an old job list loses its secret values and nothing else, wherever it is cut off', () => {
  const action = (env) => ({ command: 'echo "env":{"TOKEN":"kept"}', env, secret: { LEVEL: true, KEY: false } })
  const clear = { TOKEN: 'hunter"2}\\', LEVEL: 'hunter3', KEY: 'kept', PLAIN: 'kept', OLD: 'marked later' }
  for (const indent of [0, 2]) {
    const text = JSON.stringify([action(clear)], null, indent)
    expect(JSON.parse(withoutSecretValues(text, new Set(['marked later'])))).toEqual([
      action({ ...clear, TOKEN: null, LEVEL: null, OLD: null }),
    ])
    for (let length = 0; length < text.indexOf('LEVEL'); length++)
      expect(withoutSecretValues(text.slice(0, length), new Set())).not.toContain('hun')
  }
})
