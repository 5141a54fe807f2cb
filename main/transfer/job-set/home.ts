// How paths under the home folder move between machines. A path field is exported with `~`. A command or a variable
// cannot be, because a shell leaves `~` alone inside quotes; so the file names the old home, and an import replaces it.
import type { JobInput } from '../../../shared/job'

type Change = (text: string) => string

function mapPaths(job: JobInput, change: Change): JobInput {
  const { action, conditions } = job
  const mapped = { ...job }
  if (action.kind === 'script')
    mapped.action = { ...action, cwd: action.cwd && change(action.cwd), shell: action.shell && change(action.shell) }
  if (action.kind === 'backup')
    mapped.action = { ...action, sources: action.sources.map(change), destination: change(action.destination) }
  if (conditions?.folders) mapped.conditions = { ...conditions, folders: conditions.folders.map(change) }
  return mapped
}

function mapTexts(job: JobInput, changeCommand: Change, changeValue: Change): JobInput {
  const { action, conditions } = job
  const mapped = { ...job }
  if (action.kind === 'script') {
    const env = action.env && Object.entries(action.env).map(([name, value]) => [name, value && changeValue(value)])
    mapped.action = {
      ...action,
      command: changeCommand(action.command),
      env: env && Object.fromEntries(env),
      shards: action.shards?.map(changeValue),
    }
  }
  if (action.kind === 'backup') mapped.action = { ...action, exclude: action.exclude?.map(changeValue) }
  if (conditions?.check) mapped.conditions = { ...conditions, check: changeCommand(conditions.check) }
  return mapped
}

/** The job with `~` for the home folder in each of its path fields. */
export function withPortablePaths(job: JobInput, home: string): JobInput {
  return mapPaths(job, (path) => {
    const rest = path.slice(home.length)
    if (!path.startsWith(home) || !/^(?:$|[\\/])/.test(rest)) return path
    return `~${rest.startsWith('\\') ? rest.replaceAll('\\', '/') : rest}`
  })
}

/** Finds the folder at the start of a path. A command's `host:/home/me` is on another machine; a PATH's is not. */
function homePattern(home: string, alsoAfter: string = ''): RegExp {
  const literal = home.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  return new RegExp(`(?<=^|[\\s"'\`=<>(;|&${alsoAfter}])${literal}(?=$|[\\s"'\`\\\\/:;)|&<>])`, 'g')
}

/** Gives the test of whether a job's commands or variables spell out the folder. */
export function spellsOut(home: string): (job: JobInput) => boolean {
  const pattern = homePattern(home, ':')
  return (job) => {
    let found = false
    const look: Change = (text) => ((found ||= text.search(pattern) >= 0), text)
    mapTexts(job, look, look)
    return found
  }
}

/** Gives the function that moves a job from one home folder to another, and says what it did to its commands. */
export function homeMover(from: string, to: string): (job: JobInput) => { job: JobInput; notes: string[] } {
  const [inCommand, inValue] = [homePattern(from), homePattern(from, ':')]
  // Whether a command would need quotes around the new folder depends on quotes that only its shell can read.
  const needsQuotes = /[^\p{L}\p{N}_./\\:@+-]/u.test(to)
  return (job) => {
    const notes = new Set<string>()
    const move = (text: string, pattern: RegExp): string =>
      text.replace(pattern, () => (notes.add(`Paths under ${from} now lead to ${to}.`), to))
    const moveCommand: Change = (text) => {
      if (!needsQuotes) return move(text, inCommand)
      if (text.search(inCommand) >= 0) notes.add(`The command still names ${from}. Change it to "${to}", with quotes.`)
      return text
    }
    return {
      job: mapTexts(withPortablePaths(job, from), moveCommand, (text) => move(text, inValue)),
      notes: [...notes],
    }
  }
}
