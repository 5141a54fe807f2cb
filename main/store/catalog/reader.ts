import { join } from 'node:path'
import { list, msg, sentences, type Text } from '../../../shared/messages/text'
import {
  CATALOG_VERSION,
  emptyCatalog,
  parseCatalog,
  salvageCatalog,
  type CatalogData,
  type ParsedCatalog,
} from './format'
import { copyDates, copyPath } from './daily-copies'
import { DurableFile, parseLine, readText, sparePath, type Damage } from '../data-file'

const FAULTS_NAMED = 5
const NOT_JSON = msg('it was cut short, or was not valid JSON')

export function catalogPath(home: string): string {
  return join(home, 'jobs.json')
}

/** All that can be read of one file, or nothing where it is missing. */
async function readCatalogFile(path: string): Promise<ParsedCatalog | undefined> {
  try {
    const document = await new DurableFile(path, CATALOG_VERSION).read()
    return document === null ? undefined : parseCatalog(document)
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
    const text = (await readText(path)) ?? ''
    const fault = /^[\s\0]*$/.test(text) ? msg('it was empty') : NOT_JSON
    return { parts: parseCatalog(salvageCatalog(text)).parts, faults: [fault] }
  }
}

/** A daily copy, without its undo steps. */
export async function readDailyCopy(home: string, date: string): Promise<ParsedCatalog> {
  const document = parseLine((await readText(copyPath(home, date))) ?? '')
  if (!document) return { parts: {}, faults: [NOT_JSON] }
  return parseCatalog({ ...document, undo: [] })
}

/** The job list. What jobs.json has lost comes from its spare, and failing that from the newest whole daily copy. */
export async function readCatalog(home: string): Promise<{ data: CatalogData; damage?: Damage; isOld?: boolean }> {
  const path = catalogPath(home)
  const main = await readCatalogFile(path)
  if (main?.faults.length === 0) return { data: { ...emptyCatalog(), ...main.parts }, isOld: main.isOld }

  let parts = main?.parts ?? {}
  const jobs = new Map(parts.jobs)
  const recovered: Text[] = []
  const noteRecovered = (count: number, source: Text): void => {
    if (count > 0) recovered.push(msg('{count, plural, one {# job} other {# jobs}} from {source}', { count, source }))
  }
  noteRecovered(jobs.size, msg('the file itself'))
  const fallbacks = [
    { file: sparePath(path), name: msg('its spare copy') },
    ...(await copyDates(home)).map((date) => ({
      file: copyPath(home, date),
      name: msg('the daily copy of {date}', { date }),
    })),
  ]
  let anyFile = main !== undefined
  for (const { file, name } of fallbacks) {
    const fallback = await readCatalogFile(file)
    if (!fallback) continue
    anyFile = true
    const missing = [...(fallback.parts.jobs ?? [])].filter(([id]) => !jobs.has(id))
    for (const [id, stored] of missing) jobs.set(id, stored)
    noteRecovered(missing.length, name)
    parts = { ...fallback.parts, ...parts }
    if (fallback.faults.length === 0) break
  }
  const data = { ...emptyCatalog(), ...parts, jobs }
  if (!anyFile) return { data }

  const faults = main?.faults ?? [msg('it was missing')]
  const more = faults.length - FAULTS_NAMED
  const named = [...faults.slice(0, FAULTS_NAMED), ...(more > 0 ? [msg('{more, number} more', { more })] : [])]
  const account = sentences(
    msg('jobs.json was damaged: {faults}.', { faults: list(named) }),
    recovered.length > 0 ? msg('Recovered {jobs}.', { jobs: list(recovered) }) : msg('No job was found to recover.'),
  )
  return { data, damage: { path, account } }
}
