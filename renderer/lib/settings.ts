import { createContext } from 'svelte'
import type { Input } from '../../shared/api'
import type { Settings } from '../../shared/settings'
import { call } from './api'
import { remember } from './toasts.svelte'

/** The settings, asked for once for the whole page. They are the defaults where they cannot be read. */
export const [getSettings, setSettings] = createContext<() => Settings>()

/** Saves settings so that Ctrl+Z can reverse them. It shows no message, and rejects when they cannot be saved. */
export async function changeSettings(settings: Input<'settings.update'>): Promise<Settings> {
  const change = await call('settings.update', settings)
  remember(change)
  return change.settings
}
