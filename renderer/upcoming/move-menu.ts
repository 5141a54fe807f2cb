import { moveSteps } from '../../shared/api/upcoming'
import { msg, type Text } from '../../shared/messages/text'
import type { UpcomingSlot } from '../../shared/views'
import { call } from '../lib/api'
import { dayLater, daysBetween } from '../lib/calendar'
import { openDialog } from '../lib/dialogs.svelte'
import { thisMinute } from '../lib/now'
import { edit } from '../lib/toasts.svelte'
import type { MenuItem } from '../ui/Menu.svelte'

type Movable = Omit<UpcomingSlot, 'kind'>

export function stepsOf(slot: Movable): ReturnType<typeof moveSteps> {
  return moveSteps(slot, dayLater(slot.due), daysBetween(thisMinute(), slot.due) === 0)
}

export function moveMenu(slot: Movable): (MenuItem | false)[] {
  const { jobId: job, jobName: name, due, movedFrom } = slot
  const move = (label: Text, to: number): MenuItem => ({ label, run: () => edit(call('jobs.move', { job, due, to })) })
  return [
    ...stepsOf(slot).map(({ label, to }) => move(label, to)),
    { label: msg('Move to…'), run: () => openDialog('time', { request: { purpose: 'move', name, id: job, due } }) },
    movedFrom !== undefined && movedFrom > thisMinute() && move(msg('Move back'), movedFrom),
  ]
}
