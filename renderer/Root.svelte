<script lang="ts">
  import { live } from './lib/live.svelte'
  import { route } from './lib/route.svelte'

  // Each window loads only its own code, so that quick entry opens without the main window's.
  const POPUPS = new Map([
    ['quick', () => import('./popups/QuickEntry.svelte')],
    ['reminders', () => import('./popups/Reminders.svelte')],
  ])
  const loadApp = () => import('./shell/App.svelte')

  const load = $derived(POPUPS.get(route.view) ?? loadApp)
  const settings = live('settings.get', () => ({}), ['settings'])

  $effect(() => {
    document.documentElement.dataset.theme = settings.value?.theme ?? 'system'
  })
</script>

{#await load() then { default: Screen }}<Screen />{/await}
