// What of a secret may turn up in a script's output. spelling.ts has the ways in which each character may be written.
import { unescape } from 'node:querystring'
import { isSecretValue, namesSecret } from '../../../shared/secrets'

/** Anything shorter that was not itself given as a secret would also hide ordinary output. */
const SHORTEST_GUESS = 8
const SHORTEST_PASSWORD = 4

/** The password of an address, or the token of a header. */
const PASSWORDS =
  /:\/\/[^\s/:@]*:(\S{1,1024})@|(?:Bearer|Basic|Token) (\S+)|(?:password|pwd|token|key|secret)=([^\s&;]+)/gi

/** The value, its base64, and the parts of it that give it away: a password inside it, and each line of a key. */
export function printedForms(secret: string): string[] {
  // A value pasted with a space or newline around it is usually printed without.
  const value = secret.trim()
  const passwords = [...value.matchAll(PASSWORDS)]
    .map((match) => match[1] ?? match[2] ?? match[3] ?? '')
    .flatMap((password) => [password, unescape(password)])
    .filter((password) => password.length >= SHORTEST_PASSWORD)
  const lines = value.split('\n').map((line) => line.trim())
  const base64 = [value, `${value}\n`].map((text) => Buffer.from(text).toString('base64').replace(/=+$/, ''))
  const guesses = [...lines, ...base64].filter((form) => form.length >= SHORTEST_GUESS)
  return [value, ...passwords, ...guesses]
}

/** Every script inherits these. The path of a key or a socket is no secret, and nor is a switch such as `false`. */
export function inheritedSecrets(environment: NodeJS.ProcessEnv): string[] {
  return Object.entries(environment).flatMap(([name, value = '']) => {
    const isOrdinary =
      value.length < SHORTEST_PASSWORD || /^(?:(?:[/~]|[A-Z]:\\)[\w./\\ @:-]*|true|false|none|\d{1,5})$/i.test(value)
    return !isOrdinary && (namesSecret(name, value) || isSecretValue(value, name)) ? [value] : []
  })
}
