import { checked, connectivity, iphlpapi, kernel32, user32, windowsError } from './api'

const AC_LINE_STATUS: Record<number, boolean> = { 0: false, 1: true }
const NO_SYSTEM_BATTERY = 128
const ES_CONTINUOUS = 0x80000000
const ES_SYSTEM_REQUIRED = 0x1
/** As SOCKADDRs, 192.0.2.1 and 2001:db8::. They are reserved for documentation, so only a default route leads there. */
const NOWHERE = ['02000000c0000201', '170000000000000020010db8'].map((start) => start.padEnd(56, '0'))
/** ERROR_NO_DATA, ERROR_NOT_FOUND, ERROR_NETWORK_UNREACHABLE and ERROR_HOST_UNREACHABLE. */
const NO_ROUTE = [232, 1168, 1231, 1232]
/** NetworkConnectivityCostHintFixed and NetworkConnectivityCostHintVariable. */
const METERED_COSTS = [2, 3]

export async function onMainsPower(): Promise<boolean | undefined> {
  const status = Buffer.alloc(12)
  checked(kernel32().GetSystemPowerStatus(status))
  return status.readUInt8(1) === NO_SYSTEM_BATTERY || AC_LINE_STATUS[status.readUInt8(0)]
}

/** It looks in the routing table, and sends nothing. */
export async function hasDefaultRoute(): Promise<boolean> {
  const answers = NOWHERE.map((address) => iphlpapi().GetBestInterfaceEx(Buffer.from(address, 'hex'), Buffer.alloc(4)))
  if (answers.includes(0)) return true
  if (answers.some((answer) => NO_ROUTE.includes(answer))) return false
  throw windowsError(answers[0])
}

export async function isMetered(): Promise<boolean> {
  // NL_NETWORK_CONNECTIVITY_HINT: the level, the cost, and three flags.
  const hint = Buffer.alloc(12)
  const error = connectivity().GetNetworkConnectivityHint(hint)
  if (error !== 0) throw windowsError(error)
  return METERED_COSTS.includes(hint.readInt32LE(4))
}

export async function idleMs(): Promise<number> {
  const lastInput = Buffer.from(Uint32Array.of(8, 0).buffer)
  checked(user32().GetLastInputInfo(lastInput))
  // Both count milliseconds in 32 bits, and start again after 49 days.
  return (kernel32().GetTickCount() - lastInput.readUInt32LE(4)) >>> 0
}

/** A thread has one such request, which all runs share. It ends with this process. */
const holders = new Set<object>()

export function keepAwake(): () => void {
  const request = (): void =>
    void kernel32().SetThreadExecutionState(ES_CONTINUOUS + (holders.size > 0 ? ES_SYSTEM_REQUIRED : 0))
  const holder = {}
  holders.add(holder)
  request()
  return () => {
    holders.delete(holder)
    request()
  }
}
