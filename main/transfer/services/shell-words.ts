const inQuotes = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** The text as one word of a POSIX shell, whatever it holds. */
export function quoted(text: string): string {
  return /^[\w./:=@+,%-]+$/.test(text) ? text : inQuotes(text)
}

/** The pattern as one word, in which the shell expands `*`, `?` and brackets and nothing else. */
export function globWord(pattern: string): string {
  return pattern.replace(/[^\w./*?[\]!^-]+/g, inQuotes)
}

/** A program and its arguments. A program with "=" in its name must be quoted, or it would set a variable. */
export function commandLine([program = '', ...rest]: string[]): string {
  return [program.includes('=') ? inQuotes(program) : quoted(program), ...rest.map(quoted)].join(' ')
}

/** Sends the output and takes the input of all the commands after it. Each path is already a shell word. */
export function redirection(streams: (string | false | undefined)[]): string[] {
  const used = streams.filter(Boolean)
  return used.length > 0 ? [`exec ${used.join(' ')}`] : []
}
