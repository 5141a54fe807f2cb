import type { Input, Result } from '../../shared/api'
import { live, type Live } from '../lib/live.svelte'
import { thisMinute } from '../lib/now'

/** The inbox. It is also asked for each minute, because a title such as "Essay, tomorrow" ages with no event. */
export function liveInbox(range: () => Input<'inbox.list'>): Live<Result<'inbox.list'>> {
  const inbox = live('inbox.list', range, ['inbox'])
  const minute = $derived(thisMinute())
  $effect(() => {
    void minute
    return () => inbox.refresh()
  })
  return inbox
}
