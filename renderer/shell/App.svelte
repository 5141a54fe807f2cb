<script lang="ts">
  import { untrack } from 'svelte'
  import { pickTime } from '../entry/pick-time'
  import { isDesktop } from '../lib/api'
  import { openDialog, openDialogs } from '../lib/dialogs.svelte'
  import { usesTwelveHours } from '../lib/format'
  import { keepRowFocus, rowKeys } from '../lib/keys'
  import { live } from '../lib/live.svelte'
  import { navigate, route, routeTo } from '../lib/route.svelte'
  import Toasts from '../ui/Toasts.svelte'
  import Banners from './Banners.svelte'
  import Dialogs from './Dialogs.svelte'
  import DropZone from './DropZone.svelte'
  import { setStatus } from './engine.svelte'
  import ReminderToast from './ReminderToast.svelte'
  import { handleShortcut } from './shortcuts'
  import Sidebar from './Sidebar.svelte'
  import { VIEWS } from './views'

  setStatus(live('status', () => ({}), ['jobs', 'runs', 'inbox', 'settings']))

  let main = $state<HTMLElement>()
  let lastViewRoute = '#/today'
  const view = $derived(VIEWS.find(({ name }) => name === route.view) ?? VIEWS[0])

  /** Some routes stand for a dialog. It opens over the view, and the address goes back to that view. */
  function follow(name: string, params: URLSearchParams): void {
    const [jobId, runId] = [params.get('job'), params.get('run')]
    const top = openDialogs().at(-1)?.kind
    if (VIEWS.some((each) => each.name === name)) {
      lastViewRoute = routeTo(name, { ...Object.fromEntries(params), run: undefined })
      if (!jobId || !runId) return
      openDialog('run', { jobId, runId })
    } else if (name === 'new' && params.has('name')) pickTime({ name: params.get('name') ?? '' })
    else if (name === 'new' && top !== 'editor') openDialog('editor', {})
    else if ((name === 'import' || name === 'export') && top !== name) openDialog(name, {})
    else if (name === 'snapshots') openDialog(name, { target: params.get('target') ?? undefined })
    // In a browser any page can link here, so the address is fetched only when the user asks.
    else if (name === 'calendar') openDialog(name, { [isDesktop ? 'url' : 'suggestedUrl']: params.get('url') ?? '' })
    navigate(lastViewRoute, true)
  }

  $effect.pre(() => {
    const { view, params } = route
    untrack(() => follow(view, params))
  })

  // A view starts at its top, and takes the keyboard if the last view's removal left it nowhere.
  $effect(() => {
    void view
    main?.scrollTo(0, 0)
    if (document.activeElement === document.body) main?.focus()
  })
</script>

<svelte:window onkeydown={handleShortcut} />

<div class="app" style:--time-width={usesTwelveHours() ? '3.75rem' : undefined}>
  <Sidebar />
  <div class="panel">
    <Banners />
    <main tabindex="-1" bind:this={main} {@attach rowKeys} {@attach keepRowFocus}><view.component /></main>
  </div>
</div>
<Dialogs />
<DropZone />
<ReminderToast />
<Toasts />

<style>
  .app {
    display: flex;
    height: 100dvh;
    background: var(--canvas);
  }

  .panel {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    margin: 0.5rem 0.5rem 0.5rem 0;
    overflow: hidden;
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow:
      0 0 0 1px var(--line),
      var(--shadow-sm);
  }

  main {
    position: relative;
    flex: 1;
    margin-bottom: var(--toast-room, 0);
    overflow-y: auto;
    outline: none;
    scrollbar-gutter: stable;
  }

  @media (width < 40rem) {
    .panel {
      margin: 0;
      border-radius: 0;
    }
  }
</style>
