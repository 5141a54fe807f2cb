import * as v from 'valibot'
import { strictObject as object } from 'valibot'
import * as field from '../fields'
import { exclusionSetSchema, type ExclusionSet } from '../schedule'
import { settingsSchema, type Settings } from '../settings'
import type * as view from '../views'
import { call, nothing, overwrite } from './call'

export const SETTINGS_CALLS = {
  'exclusions.list': call('read', nothing)<ExclusionSet[]>(),
  /**
   * Adds a set, or puts it in place of the one named `replaces`. Jobs follow a new name. With `opened`, the set as an
   * editor was given it, only what differs from that is changed.
   */
  'exclusions.put': call(
    'edit',
    object({
      set: exclusionSetSchema,
      replaces: v.optional(field.name),
      opened: v.optional(exclusionSetSchema),
      overwrite,
    }),
  )<view.Change>(),
  'exclusions.remove': call('edit', object({ name: field.name }))<view.Change>(),
  'settings.get': call('read', nothing)<Settings>(),
  'settings.update': call('edit', v.partial(settingsSchema))<view.Change & { settings: Settings }>(),
}
