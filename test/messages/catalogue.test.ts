import { readFileSync } from 'node:fs'
import { parse, TYPE } from '@formatjs/icu-messageformat-parser'
import { expect, test } from 'vitest'
import { sourceMessages } from '../../scripts/messages'

const catalogue: Record<string, string> = JSON.parse(readFileSync('shared/messages/zh-CN.json', 'utf8'))
const ids = Object.keys(catalogue)
const source = sourceMessages()

/** What a pattern takes from its values: those that it shows or chooses by, and each branch of a select. */
function uses(elements, plural?) {
  return elements.flatMap(({ type, value, options = {} }) => {
    if (type === TYPE.literal) return []
    if (type === TYPE.pound) return [plural]
    const branches = Object.keys(options)
    const inner = branches.flatMap((key) => uses(options[key].value, type === TYPE.select ? plural : value))
    if (type === TYPE.select) return [...branches.map((key) => `${value}=${key}`), ...inner]
    // A language without plurals has no use for a count that only chooses a word's ending.
    return type === TYPE.plural && branches.includes('one') ? inner : [value, ...inner]
  })
}

const usesOf = (pattern) => [...new Set(uses(parse(pattern, { ignoreTag: true })))].sort()

test('the catalogue has each message of the source and no other, in order; "npm run messages" lists the gaps', () => {
  expect([...source.keys()].filter((id) => !Object.hasOwn(catalogue, id))).toEqual([])
  expect(ids.filter((id) => !source.has(id))).toEqual([])
  expect(ids).toEqual(ids.toSorted())
})

test('each translation is valid ICU, and uses the values of its English', () => {
  for (const id of ids) expect.soft(usesOf(catalogue[id]), id).toEqual(usesOf(id))
})

test('each translation keeps the flags, variables and commands that must be typed', () => {
  const typed = /--[a-z][a-z-]+|\b[A-Z]+(?:_[A-Z]+)+|(?<=["`“])tickwheel [a-z -]+/g
  for (const id of ids) for (const words of id.match(typed) ?? []) expect.soft(catalogue[id], id).toContain(words)
})

test('the engine’s reasons and the window do without the manual’s word "slot"', () => {
  const isShown = (file: string) => /^(?:main.(?:engine|desktop)|renderer)/.test(file)
  expect([...source].filter(([id, file]) => /\bslots?\b(?!\})/.test(id) && isShown(file))).toEqual([])
})
