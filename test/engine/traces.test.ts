// Each file in traces/ tells a story of the transition function. A line at the margin sets the job or sends an event at
// a time of day. The indented lines below it are the effects that must come back, and after "=" the state that is left.
// To write a new story, give only the lines at the margin, run Vitest with --update, and check what it filled in.
import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { STOPPED } from '../../main/engine/runs/records'
import { transition } from '../../main/engine/runs/transition'
import { durationText } from '../../shared/duration'
import { say } from '../../shared/messages/say'

const FOLDER = fileURLToPath(new URL('traces/', import.meta.url))
const JOB = {
  id: 'job',
  name: 'job',
  enabled: true,
  schedule: { kind: 'interval', every: '10m' },
  action: { kind: 'script', command: 'work' },
}

const instant = (time) => Date.parse(`2027-01-13T${time}Z`)
const clock = (ms) => new Date(ms).toISOString().slice(11, 19).replace(/:00$/, '')

/** By the first word of a line: the event that it sends. */
const EVENTS = {
  due: ([time], nowMs) => ({ type: 'due', trigger: 'schedule', slots: { due: time ? instant(time) : nowMs } }),
  'run-now': () => ({ type: 'run-now' }),
  'run-as-guest': () => ({ type: 'run-now', guest: { pid: 7, started: 'then' } }),
  review: () => ({ type: 'review' }),
  stop: () => ({ type: 'stop', ending: STOPPED }),
  alarm: ([runId]) => ({ type: 'alarm', runId }),
  'got-worker': ([runId]) => ({ type: 'got-worker', runId }),
  'not-started': ([runId]) => ({ type: 'not-started', runId }),
  met: ([runId]) => ({ type: 'checked', runId, unmet: [] }),
  lacks: ([runId, ...need]) => ({ type: 'checked', runId, unmet: [{ need: need.join(' '), needsUser: true }] }),
  alive: ([runId]) => ({ type: 'probed', runId, isAlive: true }),
  gone: ([runId]) => ({ type: 'probed', runId, isAlive: false }),
  succeeded: ([runId]) => ({ type: 'ended', runId, ending: { outcome: 'succeeded', reason: 'It worked.' } }),
  failed: ([runId]) => ({ type: 'ended', runId, ending: { outcome: 'failed', reason: 'It broke.' } }),
  obeyed: ([runId], _, state) => ({ type: 'ended', runId, ending: state.get(runId).ending }),
}

function recordText({ id, outcome, due, lastDue, shard, reason }) {
  const slots = lastDue ? `${clock(due)}..${clock(lastDue)}` : clock(due)
  return `${id} ${slots}${shard ? ` [${shard.value}]` : ''} ${outcome}${reason ? `: ${say(reason)}` : ''}`
}

function effectText({ type, run, runId = run?.id, atMs, afterMs, failure, result, reason, due, ending }) {
  if (type === 'record' || type === 'start') return `${type} ${recordText(run)}`
  const details = [failure?.runId ?? runId, atMs && clock(atMs), afterMs && durationText(afterMs), due && clock(due)]
  return [type, ...details, result ?? ending?.outcome, !result && reason && say(reason)].filter(Boolean).join(' ')
}

function replay(story) {
  let state = new Map()
  let runs = 0
  const situation = {
    isLive: true,
    pausedUntilMs: 0,
    wokeAtMs: -Infinity,
    downtime: { gaps: [], zone: 'UTC' },
    newRunId: () => `r${++runs}`,
  }
  const jobOf = (words) => ({ job: { ...JOB, ...JSON.parse(words.join(' ') || '{}') } })

  /** The commands that change the situation. Some of them send an event too. */
  const changes = {
    edit(words) {
      const before = situation.stored
      situation.stored = jobOf(words)
      return { type: 'edited', before }
    },
    delete() {
      const before = situation.stored
      situation.stored = undefined
      return { type: 'edited', before }
    },
    'pause-until'([time]) {
      situation.pausedUntilMs = instant(time)
      return { type: 'edited', before: situation.stored }
    },
    'woke-from'([time], nowMs) {
      situation.wokeAtMs = nowMs
      situation.downtime.gaps.push({ cause: 'asleep', from: instant(time), until: nowMs })
    },
    disk: ([how]) => void (situation.storageProblem = how === 'full' ? 'the disk is full' : undefined),
  }

  return story
    .split('\n')
    .filter((line) => !line.startsWith(' '))
    .flatMap((line) => {
      if (line === '' || line.startsWith('#')) return line
      const [first, ...rest] = line.split(' ')
      if (first === 'job') {
        ;[state, runs, situation.stored] = [new Map(), 0, jobOf(rest)]
        return line
      }
      const [name, ...words] = rest
      situation.nowMs = instant(first)
      const event = (changes[name] ?? EVENTS[name])(words, situation.nowMs, state)
      if (!event) return line
      const untouched = structuredClone(state)
      const next = transition(state, event, situation)
      expect(state, 'the function is pure').toEqual(untouched)
      state = next.state
      situation.brokenDue = next.effects.findLast(({ type }) => type === 'mark-broken')?.due ?? situation.brokenDue
      const phases = Array.from(state, ([id, { phase }]) => `${id} ${phase}`).join(', ') || 'no runs'
      return [line, ...[...next.effects.map(effectText), `= ${phases}`].map((text) => `    ${text}`)]
    })
    .join('\n')
}

test.each(readdirSync(FOLDER))('%s', async (name) => {
  await expect(replay(readFileSync(FOLDER + name, 'utf8'))).toMatchFileSnapshot(FOLDER + name)
})
