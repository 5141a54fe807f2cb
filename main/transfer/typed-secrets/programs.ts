// Programs that take a password after a short option, where only the program's name says that it is one.

/** How the value looks. find.ts has the pattern for each. */
type ValueForm = 'word' | 'upToBlank' | 'upToAt'

/** The names, what stands right before the password, and the password's form. */
const PROGRAMS: [names: string, option: RegExp, form: ValueForm][] = [
  ['curl|lftp', /\s(?:-[a-zA-Z]{0,8}u ?|--user[ =])["']?[^\s:,'"]{0,256}[:,]/, 'upToBlank'],
  ['smbclient|rpcclient', /\s(?:-U ?|--user=)["']?[^\s%'"]{0,256}%/, 'upToBlank'],
  ['sqlplus|expdp|impdp|rman', /\s\w{1,128}\//, 'upToAt'],
  ['(?:un)?zip|sqlcmd|bcp|ipmitool|mosquitto_[ps]ub', /\s-P /, 'word'],
  ['ldap[a-z]{1,10}', /\s-w /, 'word'],
  ['mysql\\w{0,10}|mariadb(?:-\\w{1,10})?|7z[az]?|(?:un)?rar', /\s-p/, 'word'],
  ['mongo\\w{0,10}|(?:docker|podman|az|oc) login', /\s-p /, 'word'],
  ['redis-cli', /\s-a /, 'word'],
  ['sshpass', /\s-p ?/, 'word'],
]

const LONGEST_COMMAND = 300

/** Each matches from a program's name up to its password. */
export const PROGRAM_PLACES = PROGRAMS.map(([names, option, form]) => {
  const name = `(?<![\\w.-])(?:${names})(?:\\.exe)?["']?(?=\\s)`
  const otherArguments = `[^\\n;&|]{0,${LONGEST_COMMAND}}?`
  return { before: new RegExp(name + otherArguments + option.source, 'g'), form }
})

/** Programs and words of the shell that run the command which follows them. */
const RUNNERS = new Set(
  // eslint-disable-next-line tickwheel/no-bare-text -- These are names of programs.
  `sudo doas su runuser env nice ionice chrt taskset nohup setsid time timeout flock xargs parallel exec command eval
  sh bash zsh dash fish cmd call start powershell pwsh wsl ssh docker docker-compose podman kubectl lxc incus chroot
  chronic cronic runitor caffeinate systemd-run systemd-cat systemd-inhibit sshpass torsocks stdbuf watch retry
  if then else elif do while until`.split(/\s+/),
)

/** A name alone, or one in a folder of the system's programs. Any other may be the user's own wrapper. */
const INSTALLED_PROGRAM = /^(?:(?:\/usr)?\/s?bin\/)?([a-z][\w-]*)$/

/** The words of the command that stand before this place, and the folder that leads up to the place itself. */
function leadUpTo(text: string, index: number): { words: string[]; folder: string } {
  const before = text.slice(Math.max(0, index - LONGEST_COMMAND), index)
  const words = before.replace(/^[^]*[\n;&|(`]/, '').split(/\s+/)
  const folder = words.pop() ?? ''
  return { words: words.filter((word) => word !== '' && !/^\w+=/.test(word)), folder }
}

/** Whether the name at this place could be a program's, wherever in a sentence or a command it stands. */
export function mayBeProgram(text: string, index: number): boolean {
  const { words, folder } = leadUpTo(text, index)
  return words.length === 0 || !/[\\/]$/.test(folder) || /bin[\\/]$/.test(folder)
}

/** Whether a shell would run the name at this place, and not pass it to another program as a file's name. */
export function isProgram(text: string, index: number): boolean {
  const { words, folder } = leadUpTo(text, index)
  const first = INSTALLED_PROGRAM.exec(words[0] ?? '')?.[1]
  const beginsCommand = /^["']$/.test(folder) || words.at(-1) === '-exec' || words.at(-1) === '--'
  return mayBeProgram(text, index) && (first === undefined || RUNNERS.has(first) || beginsCommand)
}
