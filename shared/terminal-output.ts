// A program's output as a terminal would leave it. The log's view, its search and History's all start from this.

/* eslint-disable no-control-regex -- these are the terminal's own control characters */
const TITLE_OR_LINK = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g
const CHARACTER_SET = /\x1b[()][A-Z0-9]/g
const CONTROL = /\x1b\[([0-?]*)[ -/]*([@-~])/g
/* eslint-enable no-control-regex */

/** A progress bar redraws its line after a carriage return; only its last state is kept. */
function lastDrawn(line: string): string {
  return line.split('\r').findLast(Boolean) ?? ''
}

function drawn(output: string): string {
  const text = output.replace(TITLE_OR_LINK, '').replace(CHARACTER_SET, '')
  return text.split('\n').map(lastDrawn).join('\n')
}

/** A style may be written with colons, as in `38:5:196`, `38:2::255:0:0` or `4:3`. This gives its form with semicolons. */
function withSemicolons(style: string): string {
  const [code = '', mode, ...values] = style.split(':')
  if (mode === undefined) return code
  if (code === '4') return mode === '0' ? '24' : '4'
  // A colour space may stand before red, green and blue.
  return [code, mode, ...values.slice(-3)].join(';')
}

/** Of its escape sequences, only those for colours and styles are left. */
export function styledOutput(output: string): string {
  return drawn(output).replace(CONTROL, (_, styles: string, command: string) =>
    command === 'm' && /^[\d;:]*$/.test(styles) ? `\x1b[${styles.split(';').map(withSemicolons).join(';')}m` : '',
  )
}

export function plainOutput(output: string): string {
  return drawn(output).replace(CONTROL, '')
}
