import fc from 'fast-check'
import picomatch from 'picomatch'
import { expect, test } from 'vitest'
import { globMatcher } from '../../main/actions/backup/glob'

const joined = (parts, separator, maxLength) =>
  fc.array(parts, { minLength: 1, maxLength }).map((each) => each.join(separator))

test('patterns match what picomatch matches', () => {
  const plain = joined(fc.constantFrom('a', 'b', '?', 'a*', '*b', '\\*'), '', 3).filter((name) => !name.includes('**'))
  const name = fc.oneof(plain, fc.constantFrom('*', '*.[ab]', '*.[^a]', '*.{a,b*}', '*.{a,{b,bb}}', '*.{a..b}'))
  const pattern = joined(
    fc.oneof(
      name,
      name.map((each) => `**/${each}`),
    ),
    '/',
    2,
  )
  const path = joined(joined(fc.constantFrom('a', 'b', 'a.', '*'), '', 3), '/', 3)
  const agrees = (glob, subject) => globMatcher(glob)(subject) === picomatch(glob, { dot: true })(subject)
  fc.assert(fc.property(pattern, path, agrees), { seed: 26, numRuns: 1000 })
})

test('many stars take no longer than few', () => {
  const matches = globMatcher(`${'**/a/'.repeat(20)}${'*a'.repeat(40)}*b`)
  const path = `${'a/'.repeat(60)}${'a'.repeat(250)}`
  expect([matches(path), matches(`${path}b`)]).toEqual([false, true])
  expect(() => globMatcher(`*.${'{a,b}'.repeat(40)}`)).toThrow(/too many alternatives/)
})
