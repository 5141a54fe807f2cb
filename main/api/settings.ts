import type { Input } from '../../shared/api'
import { msg } from '../../shared/messages/text'
import { Conflict, InvalidInput } from '../../shared/problem'
import { isRepeating, type ExclusionSet } from '../../shared/schedule'
import { merge } from '../engine/edits/merge'
import { mapSchedules, setsOf, type StoredJob } from '../store/catalog/stored-job'
import { checkExclusionSets } from './jobs/check'
import { ChangedMeanwhile } from './jobs/save'
import type { Context, Handlers } from './context'

/** A subscription finds its set by name, and would make it anew. */
function refuseSubscribed({ catalog }: Context, name: string): void {
  if (catalog.calendars.some((calendar) => calendar.holidays && calendar.name === name))
    throw new InvalidInput(msg('{name} follows a calendar. Unsubscribe first, which keeps its days.', { name }), 'name')
}

function withSetRenamed(stored: StoredJob, from: string, to: string): StoredJob {
  const job = mapSchedules(stored.job, (schedule) =>
    isRepeating(schedule) && schedule.exclude
      ? { ...schedule, exclude: schedule.exclude.map((name) => (name === from ? to : name)) }
      : schedule,
  )
  return { ...stored, job }
}

/** The set as it is now, with the changes that the user made to the one that they opened. */
function withUserChanges(
  { set, replaces, opened, overwrite }: Input<'exclusions.put'>,
  current: ExclusionSet | undefined,
): ExclusionSet {
  if (replaces !== undefined && !current && !overwrite)
    throw new Conflict(msg('The list of days off "{name}" has been renamed or deleted meanwhile.', { name: replaces }))
  if (!opened || !current) return set
  const { value, conflicts } = merge(opened, set, current)
  if (conflicts.length > 0 && !overwrite) throw new ChangedMeanwhile(opened.name, conflicts[0])
  return value
}

export const settingsHandlers: Handlers<`settings.${'get' | 'update'}` | `exclusions.${'list' | 'put' | 'remove'}`> = {
  'settings.get': ({ catalog }) => catalog.settings,

  async 'settings.update'({ catalog, edit }, changes) {
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined))
    const summary = msg('Changed the settings')
    const change = await edit(({ settings }) => ({ summary, settings: { ...settings, ...given } }))
    return { ...change, settings: catalog.settings }
  },

  'exclusions.list': ({ catalog }) => catalog.exclusionSets,

  'exclusions.remove': (context, { name }) =>
    context.edit(({ exclusionSets: sets, jobs }) => {
      refuseSubscribed(context, name)
      const exclusionSets = sets.filter((set) => set.name !== name)
      if (exclusionSets.length === sets.length)
        throw new InvalidInput(msg('There is no list of days off named "{name}".', { name }), 'name')
      checkExclusionSets(exclusionSets, jobs.values())
      return { summary: msg('Deleted the list of days off {name}', { name }), exclusionSets }
    }),

  'exclusions.put': (context, input) =>
    context.edit(({ exclusionSets: sets, jobs }) => {
      const index = sets.findIndex((each) => each.name === input.replaces)
      const replaces = sets[index]?.name
      const set = withUserChanges(input, sets[index])
      const { name } = set
      const exclusionSets = index < 0 ? [...sets, set] : sets.with(index, set)
      checkExclusionSets(exclusionSets, [])
      if (replaces === undefined) return { summary: msg('Added the list of days off {name}', { name }), exclusionSets }
      if (replaces !== name) refuseSubscribed(context, replaces)
      const users = replaces === name ? [] : [...jobs.values()].filter(({ job }) => setsOf(job).includes(replaces))
      const put = users.map((stored) => withSetRenamed(stored, replaces, name))
      return { summary: msg('Changed the list of days off {name}', { name }), exclusionSets, put }
    }),
}
