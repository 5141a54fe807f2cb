<script lang="ts">
  import type { Component } from 'svelte'
  import { live } from './lib/live.svelte'
  import { route } from './lib/route.svelte'
  import App from './shell/App.svelte'

  const popups = import.meta.glob<{ default: Component }>('./popups/{QuickEntry,Reminders}.svelte')
  const popup = $derived(popups[`./popups/${{ quick: 'QuickEntry', reminders: 'Reminders' }[route.view]}.svelte`])
  const settings = live('settings.get', () => ({}), ['settings'])

  $effect(() => {
    document.documentElement.dataset.theme = settings.value?.theme ?? 'system'
  })
</script>

{#if popup}
  {#await popup() then { default: Popup }}<Popup />{/await}
{:else}
  <App />
{/if}
