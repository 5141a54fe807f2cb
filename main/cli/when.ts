import { InvalidInput } from '../../shared/problem'

/** ISO 8601 as an instant. */
export async function instantOf(text: string, _zone?: string): Promise<number> {
  const ms = Date.parse(text)
  if (Number.isNaN(ms)) throw new InvalidInput(`"${text}" is not a date and time such as 2027-01-13T14:20.`)
  return ms
}
