// A system crontab has a user before each command. Read as a user's crontab, it would run a program called "root".
import which from 'which'
import { InvalidInput } from '../../../shared/problem'
import { programName } from '../../actions/script/program'
import type { Reading } from '../reading'

/** Accounts whose names no common program has. */
const ACCOUNTS = ['root', 'nobody', 'www-data', 'daemon', 'apache', 'wwwrun', 'ubuntu', 'ec2-user']
const ADVICE =
  'a system crontab, which has a user column before each command. Import it with the format system-crontab.'

/** Refuses a file that is plainly one, unless the user named its format, and remarks on one that may be. */
export function checkForUserColumn({ entries, notes }: Reading, formatIsNamed: boolean): void {
  const firstWords = entries.flatMap(({ job }) =>
    job?.action.kind === 'script' ? [/^([a-z_][\w-]*)[ \t]+[^\s-]/.exec(job.action.command)?.[1] ?? ''] : [],
  )
  const words = [...new Set(firstWords)]
  if (words.length === 0) return
  const isProgram = (word: string): boolean => !programName(word) || which.sync(word, { nothrow: true }) !== null
  const accounts = [...ACCOUNTS, process.env.USER]
  const hasAccount = words.some((word) => accounts.includes(word) && !isProgram(word))
  const allCouldBe = !words.includes('')
  if (hasAccount && allCouldBe && !formatIsNamed) throw new InvalidInput(`This looks like ${ADVICE}`, 'format')
  if (hasAccount) notes.unshift(`This looks like ${ADVICE}`)
  else if (allCouldBe && !words.slice(0, 100).some(isProgram))
    notes.unshift(`No command starts with a program on this computer, so this may be ${ADVICE}`)
}
