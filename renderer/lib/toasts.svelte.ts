import { SECOND_MS } from '../../shared/duration'
import { messageOf } from '../../shared/problem'
import type { Change } from '../../shared/views'
import { call } from './api'

interface Toast {
  message: string
  notes?: string[]
  failed?: boolean
  action?: { label: string; run: () => void }
}

const SHOWN_MS = 8 * SECOND_MS

let shown = $state.raw<Toast>()
let timer: ReturnType<typeof setTimeout> | undefined

/** One toast at a time: the engine undoes the newest change, so only the newest may offer Undo. */
export const toasts = {
  get current(): Toast | undefined {
    return shown
  },
  dismiss(): void {
    shown = undefined
  },
  hold(): void {
    clearTimeout(timer)
  },
  /** A failure, or a toast with notes to read, stays until it is dismissed or replaced. */
  release(): void {
    clearTimeout(timer)
    if (!shown?.failed && !shown?.notes?.length) timer = setTimeout(toasts.dismiss, SHOWN_MS)
  },
}

export function toast(message: string, more: Omit<Toast, 'message'> = {}): void {
  shown = { message, ...more }
  toasts.release()
}

/** The work's result; or `undefined`, with the cause in a toast. */
export async function attempt<Value>(work: Promise<Value>): Promise<Value | undefined> {
  try {
    return await work
  } catch (error) {
    toast(messageOf(error), { failed: true })
    return undefined
  }
}

export async function undo(): Promise<void> {
  const change = await attempt(call('undo', {}))
  if (change) toast(change.summary, { notes: change.notes })
}

/** Shows what an edit did, with its notes and Undo. */
export function announce(change: Change): void {
  toast(change.summary, { notes: change.notes, action: { label: 'Undo', run: undo } })
}

/** Makes an edit and announces it, or shows why it failed. */
export async function edit<Value extends Change>(work: Promise<Value>): Promise<Value | undefined> {
  const change = await attempt(work)
  if (change) announce(change)
  return change
}
