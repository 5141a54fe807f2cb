<script lang="ts">
  import CalendarDays from '@lucide/svelte/icons/calendar-days'
  import Clock from '@lucide/svelte/icons/clock'
  import List from '@lucide/svelte/icons/list'
  import { navigate, route, routeTo } from '../lib/route.svelte'
  import Page from '../shell/Page.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Agenda from './Agenda.svelte'
  import Dial from './Dial.svelte'
  import Month from './Month.svelte'

  const LAYOUTS = [
    { value: 'agenda', label: 'Agenda', icon: List, component: Agenda },
    { value: 'dial', label: 'Dial', icon: Clock, component: Dial },
    { value: 'month', label: 'Month', icon: CalendarDays, component: Month },
  ] as const

  const layout = $derived(LAYOUTS.find(({ value }) => value === route.params.get('as')) ?? LAYOUTS[0])
</script>

<Page title="Upcoming">
  {#snippet actions()}
    <Segmented
      label="Layout"
      options={LAYOUTS}
      bind:value={() => layout.value, (as) => navigate(routeTo('upcoming', { as }), true)}
    />
  {/snippet}
  <layout.component />
</Page>
