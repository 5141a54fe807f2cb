/** The two IPC channels. The calls and events that they carry are in shared/api.ts. A call is JSON, as on the other carriers. */
export const CALL_CHANNEL = 'tickwheel:call'
export const EVENT_CHANNEL = 'tickwheel:event'
