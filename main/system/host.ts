// Which computer this is, for the jobs that name theirs.
import { hostname } from 'node:os'
import type { JobInput } from '../../shared/job'
import { list, msg, type Text } from '../../shared/messages/text'

/** Read once, so that a job cannot come and go under a running engine as a network renames the computer. */
const HOST = hostname()

/** A name with no domain stands for that name in any, since a laptop's domain changes with its network. */
function isSameHost(one: string, other: string): boolean {
  const [a = '', b = ''] = [one, other].map((name) => name.trim().toLowerCase())
  return a === b || a.startsWith(`${b}.`) || b.startsWith(`${a}.`)
}

export function isElsewhere({ onlyOn = [] }: Pick<JobInput, 'onlyOn'>, host: string = HOST): boolean {
  return onlyOn.length > 0 && !onlyOn.some((name) => isSameHost(name, host))
}

export function whereItRuns({ onlyOn = [] }: Pick<JobInput, 'onlyOn'>): Text {
  return msg('It runs only on {hosts}, and this computer is {host}.', { hosts: list(onlyOn), host: HOST })
}
