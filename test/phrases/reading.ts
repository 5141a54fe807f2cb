import { readFileSync } from 'node:fs'
import { expect } from 'vitest'
import { unlessRefused } from '../../main/phrases/line'
import { readPhrase, type Phrase } from '../../main/phrases/offers'
import { draftPhrase, type PhraseOptions } from '../../main/phrases/phrase'
import { compileSchedule, nextSlots } from '../../main/schedule/compile'
import { toLocal } from '../../main/schedule/zones/zone'
import type { JobInput } from '../../shared/job'
import { inEnglish } from '../../shared/messages/say'
import { refusalAmong, type TypedLine } from '../../shared/phrase'
import { InvalidInput } from '../../shared/problem'
import { DEFAULT_SETTINGS } from '../../shared/settings'

const ZONE = 'Europe/Berlin'
/** Wednesday 13 January 2027, 14:00 in Berlin. */
export const NOW = Date.parse('2027-01-13T13:00:00Z')

const JOBS = ['Backup', 'Daily report', 'Friday sync at 5']

type Given = Partial<PhraseOptions & TypedLine>

/** The line as the window gets it, with its questions. */
export function offered(text: string, given: Given = {}) {
  const { choices, answers, reading } = given
  return inEnglish(readPhrase({ text, choices, answers, reading }, optionsWith(given))) as Phrase
}

/** The line as `add` takes it where there is nobody to ask. */
export async function read(text: string, given: Given = {}) {
  // Trying every answer costs several readings, which the fuzzers can do without.
  const open = []
  const draft = unlessRefused(() => draftPhrase({ text, ...given }, optionsWith(given), open))
  const phrase =
    draft && (open.length === 0 || open[0].refusal)
      ? (inEnglish({ ...draft, questions: open }) as Phrase)
      : offered(text, given)
  const refusal = refusalAmong(phrase.questions)
  if (refusal) throw new InvalidInput(refusal)
  return phrase
}

export function optionsWith(options: Partial<PhraseOptions> = {}): PhraseOptions {
  return {
    nowMs: NOW,
    zone: ZONE,
    isDayFirst: () => true,
    writes24Hours: () => false,
    exclusionSets: [],
    settings: DEFAULT_SETTINGS,
    jobNamed: (typed) =>
      JOBS.map((name) => ({ id: `id-${name}`, name })).find(({ name }) => name.toLowerCase() === typed.toLowerCase()),
    ...options,
  }
}

/** Berlin's clock, without the year 2027 or zero seconds: "01-13 14:20". */
export function shown(ms: number) {
  return new Date(toLocal(ZONE, ms))
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ')
    .replace(/^2027-|:00$/g, '')
}

export function linesOf(file: string) {
  return rows(readFileSync(new URL(file, import.meta.url), 'utf8'))
}

export function rows(table: string) {
  return table
    .trim()
    .split('\n')
    .map((row) => row.split(' | ').map((cell) => cell.trim()))
}

/** `times` lists the first slots, and ends in "…" unless the schedule ends with them. With `mayAsk`, the answer to a question may give them. */
export async function expectReading(text: string, name: string, times: string, nowMs = NOW, mayAsk = false) {
  const { job, questions } = await read(text, { nowMs })
  const offers = questions.flatMap(({ readings }) => readings.map(({ line }) => offered(text, { ...line, nowMs }).job))
  const wanted = [name, times]
  const found = [job, ...(mayAsk ? offers : [])].map((each) => [each.name, timesLike(times, each, nowMs)])
  expect(found, JSON.stringify(job)).toContainEqual(wanted)
  expect(job.action.kind).toBe('reminder')
}

export function slotsOf(job: JobInput, count: number, nowMs = NOW, exclusionSets = []) {
  return nextSlots(
    compileSchedule(job.schedule, { zone: ZONE, anchorMs: nowMs, seed: '', exclusionSets }),
    nowMs,
    count,
  )
}

function timesLike(times: string, job: JobInput, nowMs: number) {
  const goesOn = times.endsWith(' …')
  const count = times.split(', ').length
  const slots = slotsOf(job, count + 1, nowMs).map(shown)
  return goesOn && slots.length > count ? `${slots.slice(0, count).join(', ')} …` : slots.join(', ')
}
