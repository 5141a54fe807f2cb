import type { ListedProcess, Processes } from '../operating-system'
import { signalToEnd } from '../posix/signals'
import { outputOf } from '../programs'
import { holdersOf } from './marker-file'

const COLUMNS = ['pid', 'ppid', 'pgid', 'state', 'lstart'].flatMap((column) => ['-o', `${column}=`])

/** One line of `ps`. The start time is five words, and the command and its environment may follow. */
export function parseProcess(line: string): ListedProcess | undefined {
  const [pid, parent, leader, state, ...started] = line.trim().split(/\s+/, 9)
  if (!state || state.startsWith('Z')) return undefined
  return {
    pid: Number(pid),
    parent: Number(parent),
    leader: Number(leader),
    started: started.join(' '),
    hasMark: (assignment) => `${line} `.includes(` ${assignment} `),
  }
}

export const processes: Processes = {
  find: async (pid) => parseProcess(await outputOf(['/bin/ps', ['-p', String(pid), ...COLUMNS]])),
  isFindingCheap: false,
  hasSignals: true,
  async list() {
    const listing = await outputOf(['/bin/ps', ['-AwwE', ...COLUMNS, '-o', 'command=']])
    const listed = listing.split('\n').flatMap((line) => parseProcess(line) ?? [])
    // A listing is searched for one run's mark, and lsof is slow.
    let holders: Promise<number[]> | undefined
    return listed.map((each) => ({
      ...each,
      hasMark: async (mark) => each.hasMark(mark) || (await (holders ??= holdersOf(mark))).includes(each.pid),
    }))
  },
  isChild: (child, parent) => child.parent === parent.pid,
  async end(targets, how) {
    for (const { pid } of targets) signalToEnd(pid, how)
  },
}
