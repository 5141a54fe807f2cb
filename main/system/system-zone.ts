import { existsSync, readlinkSync, statSync } from 'node:fs'
import { SECOND_MS } from '../../shared/duration'

/** Windows has no file to watch, so it is asked again this often. */
const WINDOWS_RECHECK_MS = 10 * SECOND_MS

let known: { sign: string; zone: string } | undefined

/** Differs whenever the zone may have changed. */
function changeSign(): string {
  if (process.platform === 'win32') return `${process.env.TZ} ${Math.floor(performance.now() / WINDOWS_RECHECK_MS)}`
  const file = statSync('/etc/localtime', { throwIfNoEntry: false })
  return `${process.env.TZ} ${file?.ino} ${file?.ctimeMs}`
}

/** Any write to TZ makes Node ask the system again, for Date and for Intl formatters made from then on. */
function refreshRuntime(): void {
  const { TZ } = process.env
  if (TZ === undefined) delete process.env.TZ
  else process.env.TZ = TZ
}

/** The name as the system spells it, where that is plain: starting Intl would be a third of a command's time. */
function plainZone(): string | undefined {
  try {
    const name = process.env.TZ?.replace(/^:/, '') ?? readlinkSync('/etc/localtime').replace(/.*\/zoneinfo\//, '')
    if (!/^(?:UTC|[A-Z]\w+(?:\/[A-Z][\w+-]*)+)$/.test(name) || !existsSync(`/usr/share/zoneinfo/${name}`))
      return undefined
    // A zone newer than the runtime's data shows as a bare offset: "(GMT-03:00)".
    return /\p{Nd}\W?\)$/u.test(new Date().toString()) ? undefined : name.replace('Etc/UTC', 'UTC')
  } catch {
    return undefined
  }
}

function runtimeZone(): string {
  const name = new Intl.DateTimeFormat().resolvedOptions().timeZone as string | undefined
  if (name && /^[A-Z]/i.test(name) && !/^(?:Etc\/Unknown|GMT[+-])/.test(name)) return name
  // A TZ such as "JST-9" has an offset and no name. The signs of the Etc zones are reversed, as this one's is.
  const hours = Math.round(new Date().getTimezoneOffset() / 60)
  return hours === 0 ? 'UTC' : `Etc/GMT${hours > 0 ? '+' : ''}${hours}`
}

/** The zone that TZ names, or else the system's, also after it has changed. Costs one `stat` when it has not. */
export function systemZone(): string {
  const sign = changeSign()
  if (known?.sign !== sign) {
    refreshRuntime()
    known = { sign, zone: plainZone() ?? runtimeZone() }
  }
  return known.zone
}
