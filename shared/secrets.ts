// Which variables are secret, and what an action looks like with and without their values. In a stored or shown
// action, `null` stands in the place of each secret value. The values themselves are in main/store/secrets.
import { actionKind, type Action } from './action'
import type { Variables } from './actions/kind'
import type { JobInput } from './job'

/** By variable name: the id under which the secret store keeps the value. */
export type SecretIds = Record<string, string>
/** By variable name. */
export type SecretValues = Record<string, string>

/** The name that a job's ping address has among its secrets. No variable can have it. */
export const PING_SECRET = '=ping'

const SECRET_NAMES = [
  /PASS(?:WORD|WD|PHRASE|CODE)|SECRET|TOKEN|CREDENTIAL|WEB_?HOOK|AUTHORI[SZ]ATION/i,
  /(?:^|[_.-])(?:PASS|PW|PSK|PIN|PAT|JWT|T?OTP|SALT|CREDS|BEARER|MNEMONIC)(?:[_.-]|$)/i,
  /(?:^|[_.-])(?:API|ACCESS|APP|AUTH|LICEN[CS]E|MASTER|PRIV|PRIVATE|SIGNING|SSH|ENCRYPTION)?KEYS?(?:[_.-]|$)/i,
  /(?<!BY|COM|ASK|LOW|HIGH|MULTI)PASS$|_PWD$|(?:^|[_.-])(?:O?AUTH(?:_HEADER)?|COOKIES?)$/i,
]

const SECRET_VALUES = [
  // A password in an address, also as a database driver writes it.
  /:\/\/[^\s/:@]{0,256}:(?!\d+\/)[^\s@/][^\s@]{0,1024}@|^[\w.-]+:[^\s@]+@(?:tcp|unix)?[(/]/,
  // A setting in a query, a connection string, a header, JSON or a list of options.
  /(?:password|passwd|passphrase|secret|token|(?:api|access|account|private)[_-]?key)["']?(?:\s?=|:)\s?[^\s&;/]/i,
  /[?&;](?:key|pwd|pass|auth|sig|signature)=[^\s&;]|--password [^\s-]/i,
  /(?:^|: ?)(?:Bearer|Basic|Token) [\w.~+/=-]{8,}(?:$|["'])/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY|AGE-SECRET-KEY-|\beyJ[\w-]{8,1024}\.eyJ/,
  // Addresses that let whoever knows them post.
  /\/\/(?:hooks\.[\w.-]{1,100}|hc-ping\.com)\/\S|\/api\/webhooks\/\S|\/webhook\w{0,2}\/\S|\/bot\d+:/,
  // The prefixes by which services mark their tokens.
  /(?:^|[\s=:/])(?:gh[opsur]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_(?:live|test)_|npm_|pypi-|hf_|AKIA|AIza)(?=[\w-]{0,99}[A-Z\d])[\w-]{12}/,
]

/** Names of things that look random and are public. */
const IDENTIFIER_NAME = /(?:^|_)(?:(?:UU|GU)?ID|SHA\d*|HASH|COMMIT|REV|REVISION|CHECKSUM|DIGEST|FINGERPRINT)$/i

/** Generated keys switch between digits, capitals and small letters far more often than words and names do. */
function looksRandom(word: string): boolean {
  if (word.length < 20 || !/^[\w+][\w+/-]*={0,2}$/.test(word) || !/\d/.test(word)) return false
  const stretches = word.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g) ?? []
  return stretches.length > word.length / 3 && (word.match(/[_/-]/g)?.length ?? 0) < word.length / 8
}

/** Names that count or measure secrets, such as MAX_TOKENS. */
const MEASURE_NAME =
  /(?:TOKENS|KEYS|[_.-](?:COUNT|LIMIT|LENGTH|SIZE|BITS|BUDGET|TTL|TIMEOUT|EXPIRY|LIFETIME|AGE|DAYS|SECONDS))$/i

/** Whether the name says that this value, or with none any value, is a secret. */
export function namesSecret(name: string, value: string = ''): boolean {
  const isAmount = MEASURE_NAME.test(name) && /^\d+[a-z]{0,2}$/i.test(value)
  return !isAmount && SECRET_NAMES.some((pattern) => pattern.test(name))
}

/** Whether the value holds a password or a token, or is a generated key or an address with one in it. */
export function isSecretValue(value: string, name: string = ''): boolean {
  if (SECRET_VALUES.some((pattern) => pattern.test(value))) return true
  const words = /^https?:\/\//.test(value) ? value.split(/[/?&=@#]/) : [value.trim()]
  return !IDENTIFIER_NAME.test(name) && words.some(looksRandom)
}

export function isSecret({ env = {}, secret = {} }: Variables, name: string): boolean {
  if (Object.hasOwn(secret, name)) return secret[name] === true
  const value = Object.hasOwn(env, name) ? env[name] : undefined
  return value === null || namesSecret(name, value) || isSecretValue(value ?? '', name)
}

/** The secret values that stand in these variables. */
export function secretValuesIn(variables: Variables): SecretValues {
  const entries = Object.entries(variables.env ?? {})
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => entry[1] !== null && isSecret(variables, entry[0])),
  )
}

export function variablesOf(action: Action): Variables {
  return actionKind(action).variables(action)
}

function mapVariables<Own extends Action>(
  action: Own,
  change: (name: string, value: string | null) => string | null,
): Own {
  const { env } = variablesOf(action)
  if (!env) return action
  return { ...action, env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, change(name, value)])) }
}

/** The action as it is stored, listed and exported. */
export function withoutSecrets<Own extends Action>(action: Own): Own {
  return mapVariables(action, (name, value) => (isSecret(variablesOf(action), name) ? null : value))
}

/** Fills each `null` for which there is a value. */
export function withSecrets<Own extends Action>(action: Own, values: Variables['env'] = {}): Own {
  const known = new Map(Object.entries(values))
  return mapVariables(action, (name, value) => value ?? known.get(name) ?? null)
}

/** Fills each `null` with the value that stands in the stored action, as when a plain variable is made secret. */
export function withStoredSecrets<Own extends Action>(action: Own, stored: Action | undefined): Own {
  return withSecrets(action, stored && variablesOf(stored).env)
}

/** The names of the secrets that have no value on this machine. */
export function unsetSecrets(action: Action, ids: SecretIds = {}): string[] {
  const { env = {} } = variablesOf(action)
  return Object.keys(env).filter((name) => env[name] === null && !Object.hasOwn(ids, name))
}

/** The job as it is stored, listed and exported. */
export function jobWithoutSecrets<Given extends Pick<JobInput, 'action' | 'ping'>>(job: Given): Given {
  return { ...job, action: withoutSecrets(job.action), ...(job.ping && { ping: null }) }
}

/** The secret values that stand in the job. */
export function secretValuesOf({ action, ping }: Pick<JobInput, 'action' | 'ping'>): SecretValues {
  return { ...secretValuesIn(variablesOf(action)), ...(ping && { [PING_SECRET]: ping }) }
}

/** The secrets that an action cannot do without, if there are any. No run waits for its ping address. */
export function variableIds(ids: SecretIds = {}): SecretIds | undefined {
  const entries = Object.entries(ids).filter(([name]) => name !== PING_SECRET)
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
