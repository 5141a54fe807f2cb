<script lang="ts">
  import type { Component } from 'svelte'
  import { chooseLanguage, type LanguageName } from '../shared/messages/languages'
  import { currentLanguage, useLanguage } from '../shared/messages/say'
  import { DEFAULT_SETTINGS } from '../shared/settings'
  import { onEvent } from './lib/api'
  import { live } from './lib/live.svelte'
  import { navigate, route } from './lib/route.svelte'
  import { setSettings } from './lib/settings'
  import QuickEntry from './popups/QuickEntry.svelte'
  import Reminders from './popups/Reminders.svelte'
  import TimePrompt from './popups/TimePrompt.svelte'
  import App from './shell/App.svelte'

  const POPUPS = new Map<string, Component>([
    ['quick', QuickEntry],
    ['reminders', Reminders],
    ['time', TimePrompt],
  ])

  const Popup = $derived(POPUPS.get(route.view))
  const settings = live('settings.get', () => ({}), ['settings'])
  setSettings(() => settings.value ?? DEFAULT_SETTINGS)
  /** A popup's window is used again and again. Each time that it is sent to a route, its content starts afresh. */
  let visits = $state(0)

  $effect(() =>
    onEvent('navigate', (event) => {
      navigate(event.route)
      visits++
    }),
  )

  $effect(() => {
    document.documentElement.dataset.theme = settings.value?.theme ?? 'system'
  })

  /** Nothing is shown before the language is known. Where the settings cannot be read, it is the system's. */
  const wanted = $derived(
    settings.loading ? undefined : chooseLanguage(settings.value?.language ?? 'system', navigator.languages),
  )
  let language = $state<LanguageName>()

  $effect(() => {
    if (wanted) void useLanguage(wanted).finally(() => (document.documentElement.lang = language = currentLanguage()))
  })
</script>

{#if language}
  {#key language}
    {#if Popup}
      {#key visits}<Popup />{/key}
    {:else}
      <App />
    {/if}
  {/key}
{/if}
