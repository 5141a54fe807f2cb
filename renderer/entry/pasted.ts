/**
 * How a line of a file that can be imported begins: a bracket or a tag, a comment, a calendar's BEGIN, a variable, or
 * a crontab's time.
 */
const FILE_LINE = /^(?:[{<#]|\[(?![ x]?\])|BEGIN:|\w+ *=|@[a-z]{5,} |(?:[\d*]\S*\s+){2}[\d*?L]\S*\s+\S+\s+\S+\s)/
/** What a list in a note puts before each item. */
const BULLET = /^(?:[-*•]\s+)?(?:\[[ x]?\]\s+)?/

/** The lines of a pasted list of reminders, or undefined where the text is a file for Import. */
export function pastedLines(text: string): string[] | undefined {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim())
  if (lines.some((line) => FILE_LINE.test(line))) return undefined
  return lines.map((line) => line.replace(BULLET, '')).filter(Boolean)
}
