import { checkExclusionSets } from './check'
import type { Handlers } from './context'

export const settingsHandlers: Handlers<'settings.get' | 'settings.update' | 'exclusions.list' | 'exclusions.save'> = {
  'settings.get': ({ catalog }) => catalog.settings,

  async 'settings.update'({ catalog }, changes) {
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined))
    await catalog.edit(({ settings }) => ({ settings: { ...settings, ...given } }))
    return catalog.settings
  },

  'exclusions.list': ({ catalog }) => catalog.exclusionSets,

  async 'exclusions.save'({ catalog }, { sets }) {
    const summary = 'Changed the exclusion sets'
    await catalog.edit(({ jobs }) => {
      checkExclusionSets(sets, jobs.values())
      return { summary, exclusionSets: sets }
    })
    return { summary, notes: [] }
  },
}
