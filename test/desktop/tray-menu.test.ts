import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { trayMenu } from '../../main/desktop/tray-menu'
import { trayLook, type TrayState } from '../../main/desktop/tray-state'

const NOW = Date.parse('2027-01-13T14:00+01:00')

function state({ status, ...more }: object & { status?: object } = {}): TrayState {
  const quiet = { zone: 'Europe/Berlin', open: [], runningCount: 0, waitingCount: 0, kinds: ['script'], ...status }
  return {
    status: quiet,
    slots: [],
    timers: [],
    inbox: [],
    settings: {},
    nowMs: NOW,
    locale: 'en-GB',
    ...more,
  } as TrayState
}
const slot = (at: string, more = {}) => ({ jobId: 'j', jobName: 'Sync', kind: 'script', due: Date.parse(at), ...more })
const actions = () => ({ call: vi.fn(), remindIn: vi.fn(), askTime: vi.fn(), show: vi.fn(), quickAdd() {}, quit() {} })
const labels = (of: TrayState) => trayMenu(of, actions()).flatMap((item) => item.label ?? [])

test('slots are in the system’s zone, under the name of their day', () => {
  const slots = [
    slot('2027-01-13T14:00Z', { jobName: 'Tea' }),
    slot('2027-01-13T22:59Z'),
    slot('2027-01-13T23:00Z', { willWait: 'drive absent' }),
    slot('2027-01-19T18:00Z', { jobName: 'Photos', willWait: 'Ext is absent', remedy: 'Connect Ext' }),
    slot('2027-01-20T08:00Z', { skipped: true }),
    slot('2028-01-13T08:00Z', { paused: true }),
  ]
  expect(labels(state({ slots })).slice(5, -5)).toEqual([
    'Today',
    '15:00  Tea',
    '23:59  Sync',
    'Tomorrow',
    '00:00  Sync (will wait: drive absent)',
    'Tuesday',
    '19:00  Photos (Connect Ext)',
    expect.stringMatching(/^Wed,? 20 Jan$/),
    '09:00  Sync (skipped)',
    expect.stringMatching(/^Thu,? 13 Jan 2028$/),
    '09:00  Sync (paused)',
  ])
})

test('a timer is paused, resumed and restarted, and with only reminders nothing is about scripts', () => {
  const act = actions()
  const slots = [slot('2027-01-13T13:04Z', { jobName: 'Tea', kind: 'reminder', canPause: true })]
  const timers = [{ jobId: 'e', name: 'Egg', leftMs: 90_000 }]
  const menu = trayMenu(state({ slots, timers, undatedCount: 2, status: { kinds: ['reminder'] } }), act)
  const choose = (row, label) =>
    menu
      .find((item) => item.label === row)
      .submenu.find((item) => item.label === label)
      .click()
  choose('14:04  Tea', 'Pause')
  choose('14:04  Tea', 'Restart')
  choose(menu.find((item) => item.label?.startsWith('Egg (paused, 1 minute')).label, 'Resume')
  expect(act.call.mock.calls).toEqual([
    ['timers.pause', { job: 'j' }],
    ['timers.restart', { job: 'j' }],
    ['timers.resume', { job: 'e' }],
  ])
  expect(menu.map((item) => item.label)).toContain('2 reminders with no time yet')
  expect(JSON.stringify(menu)).not.toMatch(/script|Run now/)
})

test('a name stays text on one line wherever it appears, and never reaches the tooltip', () => {
  const name = 'R&D\t<b>x</b>\n\u202e_y_'
  const run = { jobName: name, reason: name }
  const busy = state({
    slots: [slot('2027-01-13T15:00Z', { jobName: name })],
    inbox: [{ kind: 'failure', title: name }],
    status: { open: ['running', 'waiting'].map((outcome) => ({ ...run, outcome })), runningCount: 1, waitingCount: 1 },
  })
  const all = trayMenu(busy, actions()).flatMap((item) => [item, ...((item.submenu as []) ?? [])])
  expect(all.filter((item) => item.label?.endsWith('R&&D <b>x</b> _y_'))).toHaveLength(5)
  expect(trayLook(busy).tooltip).not.toContain('<')
})

test('cutting a long name leaves no lone mnemonic', () => {
  const [label] = labels(state({ inbox: [{ kind: 'failure', title: '&'.repeat(500) }] })).filter((each) =>
    /&/.test(each),
  )
  expect(label).toMatch(/^⚠ (&&){63}…$/)
})

test('a long list is cut, and says how much is left', () => {
  const open = Array.from({ length: 50 }, (_, index) => ({ outcome: 'waiting', jobName: `J${index}`, reason: '' }))
  const shown = labels(state({ status: { open, waitingCount: 900 } }))
  expect(shown.filter((label) => label.startsWith('Waiting'))).toHaveLength(5)
  expect(shown).toContain('and 895 more…')
})

test('a failure opens its log, whatever its job’s id holds', () => {
  const act = actions()
  const inbox = [{ kind: 'failure', title: 'Sync failed', jobId: 'a&b #c', runId: 'r1' }]
  trayMenu(state({ inbox }), act)
    .find((item) => item.label === '⚠ Sync failed')!
    .click()
  expect(act.show).toHaveBeenCalledWith('#/history?job=a%26b+%23c&run=r1')
})

test('the icon shows the most pressing thing, and each has a shape of its own', () => {
  const status = { waitingCount: 1, scriptsPaused: {}, runningCount: 1 }
  const icons = [
    state({ inbox: [{ kind: 'reminder', snoozedUntil: NOW + 1 }] }),
    state({ status: { waitingCount: 1 } }),
    state({ status: { ...status, runningCount: 0 } }),
    state({ status }),
    state({ status, inbox: [{ kind: 'reminder' }] }),
    state({ status, inbox: [{ kind: 'reminder' }, { kind: 'overdue' }] }),
  ].map((each) => trayLook(each).icon)
  expect(icons).toEqual(['idle', 'waiting', 'paused', 'running', 'reminder', 'failed'])
  // Templates have no colour, so they can differ only by shape.
  expect(new Set(icons.map((icon) => readFileSync(`build/tray/${icon}Template.png`, 'base64'))).size).toBe(6)
})

test('a slot moves by the clock of the system’s zone, and only a reminder’s next one can be done', () => {
  const act = actions()
  const due = Date.parse('2027-03-27T09:00+01:00')
  const slots = [
    slot('2027-03-27T09:00+01:00', { kind: 'reminder', isNext: true }),
    slot('2027-03-28', { isNext: true }),
  ]
  const [first, second] = trayMenu(state({ slots }), act).filter((item) => item.label?.endsWith('Sync'))
  for (const label of ['10 minutes later', 'A day later', 'Done already', 'Move to…'])
    first.submenu.find((item) => item.label === label).click()
  expect(act.call.mock.calls).toEqual([
    ['jobs.move', { job: 'j', due, to: Date.parse('2027-03-27T09:10+01:00') }],
    ['jobs.move', { job: 'j', due, to: Date.parse('2027-03-28T09:00+02:00') }],
    ['jobs.done', { job: 'j', due }],
  ])
  expect(act.askTime).toHaveBeenCalledWith({ purpose: 'move', name: 'Sync', id: 'j', due })
  expect(second.submenu.map((item) => item.label)).not.toContain('Done already')
})

test('quiet shows its end, and can be ended unless it comes from quiet hours', () => {
  const status = { quietUntil: NOW + 3_600_000 }
  const quietLabels = (settings: object) => labels(state({ status, settings })).filter((label) => /quiet/i.test(label))
  expect(quietLabels(status)).toEqual(['Quiet until 15:00', 'End quiet'])
  expect(quietLabels({})).toEqual(['Quiet until 15:00'])
})

test.each([
  [200_000, 'Tickwheel: timer ends in 4 minutes', 20_000],
  [60_000, 'Tickwheel: timer ends in 1 minute', 1000],
  [8500, 'Tickwheel: timer ends in 9 seconds', 500],
  [0, 'Tickwheel', undefined],
  [9_000_000, 'Tickwheel', undefined],
])('with %i ms left on a timer, the tooltip counts down', (leftMs, tooltip, changesInMs) => {
  expect(trayLook(state({ slots: [{ timer: true, due: NOW + leftMs }] }))).toEqual({
    icon: 'idle',
    tooltip,
    changesInMs,
  })
})
