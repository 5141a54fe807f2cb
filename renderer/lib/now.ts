import { createSubscriber } from 'svelte/reactivity'
import { SECOND_MS } from '../../shared/duration'

const subscribe = createSubscriber((update) => {
  const timer = setInterval(() => document.hidden || update(), SECOND_MS)
  return () => clearInterval(timer)
})

/** The time. What reads it in a template or an effect is brought up to date every second. */
export function now(): number {
  subscribe()
  return Date.now()
}
