// Earlier job lists and damaged files may hold secret values in clear: format 1 kept them there, and a variable can be
// made secret after it was saved as a plain one. A damaged file is not valid JSON, so this works on the text.
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import type { Variables } from '../../../shared/actions/kind'
import { isSecret } from '../../../shared/secrets'
import { ifMissing, replaceFile } from '../../system/files'
import { rm } from '../../system/retrying-fs'

/** A JSON string, which may be cut off at the end of its line. */
const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*(?:"|\\?$)`
const FLAT_OBJECT = String.raw`\{(?:${STRING}|[^"}])*\}?`
const VARIABLES = new RegExp(String.raw`("env"\s*:\s*${FLAT_OBJECT})(?:\s*,\s*"secret"\s*:\s*(${FLAT_OBJECT}))?`, 'gm')
const VARIABLE = new RegExp(String.raw`(${STRING})(\s*:\s*)(${STRING})`, 'gm')

/** The text of a job list, with `null` in place of each secret value and of each of the given ones. */
export function withoutSecretValues(text: string, values: ReadonlySet<string>): string {
  return text.replace(VARIABLES, (whole, env: string, overrides: string = '{}') => {
    const secret = parse(overrides) as Variables['secret']
    const scrubbed = env.replace(VARIABLE, (pair, nameText: string, colon: string, valueText: string) => {
      const name = String(parse(nameText))
      const value = String(parse(valueText))
      return values.has(value) || isSecret({ env: { [name]: value }, secret }, name) ? `${nameText}${colon}null` : pair
    })
    return scrubbed + whole.slice(env.length)
  })
}

/** Scrubs copies/ and damaged/, and removes what an interrupted write of the job list left behind. */
export async function scrubOldJobLists(home: string, values: Iterable<string> = []): Promise<void> {
  const known = new Set(values)
  for (const name of ['jobs.json.tmp', 'jobs.json.spare.tmp']) await rm(join(home, name), { force: true })
  for (const folder of [join(home, 'copies'), join(home, 'damaged')])
    for (const name of await readdir(folder).catch(ifMissing([]))) {
      if (!/jobs.*\.json/.test(name)) continue
      const text = await readFile(join(folder, name), 'utf8')
      const scrubbed = withoutSecretValues(text, known)
      if (scrubbed !== text) await replaceFile(join(folder, name), scrubbed)
    }
}
