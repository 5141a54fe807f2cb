/** The two IPC channels. What travels on them is in shared/api.ts. */
export const CALL_CHANNEL = 'tickwheel:call'
export const EVENT_CHANNEL = 'tickwheel:event'
