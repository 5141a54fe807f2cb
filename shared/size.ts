const UNITS = ['kB', 'MB', 'GB', 'TB', 'PB']

/** For people, in the decimal units that drives are sold in: "12 B", "3.4 MB", "120 GB". */
export function sizeWords(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`
  let unit = 0
  let amount = bytes / 1000
  for (; amount >= 999.5 && unit < UNITS.length - 1; unit++) amount /= 1000
  return `${amount.toFixed(amount < 9.95 ? 1 : 0)} ${UNITS[unit]}`
}
