import { createSubscriber } from 'svelte/reactivity'
import { MINUTE_MS, SECOND_MS } from '../../shared/duration'

const subscribe = createSubscriber((update) => {
  const timer = setInterval(() => document.hidden || update(), SECOND_MS)
  return () => clearInterval(timer)
})

/** The time. What reads it in a template or an effect is brought up to date every second. */
export function now(): number {
  subscribe()
  return Date.now()
}

/** The start of this minute. A question that holds it is asked again once a minute, as its window of time moves on. */
export function thisMinute(): number {
  return Math.floor(now() / MINUTE_MS) * MINUTE_MS
}
