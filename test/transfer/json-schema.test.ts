import { readdirSync, readFileSync } from 'node:fs'
import Ajv from 'ajv'
import { expect, test } from 'vitest'
import { jobSetJsonSchema } from '../../main/transfer/job-set/json-schema'
import { jobSet, machine, script } from './machine'

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')
const accepts = new Ajv().compile(JSON.parse(read('job-set.schema.json')))

test('job-set.schema.json is current; "npm run schema" writes it again', () => {
  expect(read('job-set.schema.json')).toBe(jobSetJsonSchema())
})

test.each(readdirSync(new URL('../../examples', import.meta.url)))(
  '%s fits the schema and imports, and so does its export',
  async (name) => {
    const text = read(`examples/${name}`)
    expect(accepts(JSON.parse(text)), JSON.stringify(accepts.errors)).toBe(true)
    const here = await machine()
    const { items } = await here.import(text)
    expect(items.map((item) => item.status)).toEqual(JSON.parse(text).jobs.map(() => 'new'))
    expect(accepts(JSON.parse((await here.export()).text))).toBe(true)
  },
)

test.each([
  ['a misspelt key', script('A', {}, { cdw: '~' })],
  ['a blank name', script(' ')],
  ['a bad duration', script('A', { timeout: '5 minutes' })],
  ['an unknown kind', script('A', {}, { kind: 'mail' })],
])('the schema refuses %s', (_, job) => {
  expect(accepts(JSON.parse(jobSet([job])))).toBe(false)
})
