import { expect, test } from 'vitest'
import { forward } from '../../main/channels/forwarding'

test('an overdue job reaches a channel each time that its alert is raised, and not as its age grows', () => {
  const data = { channels: [{ outbox: [], overflow: 0 }], forwarded: {} }
  const pass = (due, message) =>
    forward(data, {
      items: [{ id: 'overdue:a', kind: 'overdue', jobId: 'a', title: 'Photos is overdue', message, due, count: 1 }],
      jobOf: () => ({ name: 'Photos', enabled: true }),
      marksOf: () => ({ overdue: true }),
      nowMs: due,
    })
  pass(1000, '3 days')
  pass(1000, '4 days')
  pass(2000, '10 days')
  expect(data.channels[0].outbox.map(({ message }) => message)).toEqual(['3 days', '10 days'])
})
