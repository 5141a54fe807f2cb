// Lines as people type them, with the title and first slots that were expected before each was tried. They are
// model-written and model-labelled. Each must be read so, or be offered so. Only those listed here may be in doubt.
import { expect, it } from 'vitest'
import { InvalidInput } from '../../shared/problem'
import { expectReading, linesOf, NOW, offered, read } from './reading'

const REFUSED = [
  'book MOT early march',
  'haircut the friday after next',
  'dentist wednsday 3pm',
  'dentist on febuary 3',
  'team sync every 1st wed jan',
]

it.each(linesOf('everyday.txt'))('%s', async (text, name, times) => {
  if (REFUSED.includes(text)) await expect(read(text)).rejects.toThrow(InvalidInput)
  else await expectReading(text, name, times, NOW, true)
})

it.each([
  ['everyday.txt', 0.13],
  ['chinese.txt', 0.11],
])('keeps most lines of %s to one Enter', (file, most) => {
  const lines = linesOf(file)
  const asking = lines.filter(([text]) => offered(text).questions.length > 0)
  expect(asking.length / lines.length).toBeLessThan(most)
})
