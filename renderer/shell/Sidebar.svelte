<script lang="ts">
  import CirclePause from '@lucide/svelte/icons/circle-pause'
  import Plus from '@lucide/svelte/icons/plus'
  import Search from '@lucide/svelte/icons/search'
  import { say, t } from '../../shared/messages/say'
  import { openDialog } from '../lib/dialogs.svelte'
  import { formatCount } from '../lib/format'
  import { withModifier } from '../lib/host'
  import { route } from '../lib/route.svelte'
  import { getOnlyReminders, getStatus } from './engine.svelte'
  import logo from './logo.svg'
  import { viewLabel, VIEWS, type View } from './views'

  const status = getStatus()
  const onlyReminders = getOnlyReminders()
  const newLabel = $derived(onlyReminders() ? t('New reminder') : t('New job'))
  const hasBackups = $derived(status.value?.kinds.includes('backup') || route.view === 'backups')
  const views = $derived(VIEWS.slice(0, -1).filter(({ name }) => name !== 'backups' || hasBackups))
</script>

{#snippet link(view: View)}
  {const label = $derived(say(viewLabel(view, onlyReminders())))}
  <a class="entry" href="#/{view.name}" title={label} aria-current={route.view === view.name ? 'page' : undefined}>
    <view.icon size={16} /><span class="label">{label}</span>
    {#if view.name === 'today' && status.value?.inboxCount}
      <span class="count">
        {formatCount(status.value.inboxCount)}<span class="visually-hidden">{t('needing attention')}</span>
      </span>
    {/if}
  </a>
{/snippet}

<nav aria-label={t('Main')}>
  <div class="brand"><img src={logo} alt="" width="22" height="22" /><span class="label">Tickwheel</span></div>
  <button class="entry new" title={newLabel} onclick={() => openDialog('editor', {})}>
    <Plus size={16} /><span class="label">{newLabel}</span><kbd aria-hidden="true">N</kbd>
  </button>
  <button class="entry find" title={t('Go to…')} onclick={() => openDialog('palette', {})}>
    <Search size={16} /><span class="label">{t('Go to…')}</span><kbd aria-hidden="true">{withModifier('K')}</kbd>
  </button>
  {#each views as view (view.name)}{@render link(view)}{/each}
  <span class="grow"></span>
  {#if !onlyReminders()}
    <button class="entry" title={t('Pause scripts…')} onclick={() => openDialog('pause', {})}>
      <CirclePause size={16} /><span class="label">{t('Pause scripts…')}</span>
    </button>
  {/if}
  {@render link(VIEWS.at(-1)!)}
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 2px;
    width: 13rem;
    padding: 0.625rem;
    overflow-y: auto;
  }

  .brand,
  .entry {
    position: relative;
    display: flex;
    flex: none;
    align-items: center;
    gap: 0.625rem;
    height: 2rem;
    padding: 0 0.5rem 0 0.625rem;
  }

  .brand {
    gap: 0.5rem;
    margin: 0.375rem 0 0.75rem;
    padding-left: 0.4375rem;
    font-size: 0.9375rem;
    font-weight: 650;
    letter-spacing: -0.015em;
  }

  .entry {
    border-radius: var(--radius);
    color: var(--text-muted);
    font-weight: 500;
    text-decoration: none;
  }

  .entry:hover {
    background: var(--hover);
    color: var(--text);
  }

  .entry[aria-current] {
    background: var(--pressed);
    color: var(--text);
  }

  .entry[aria-current] :global(svg),
  .new :global(svg) {
    color: var(--accent);
  }

  .entry.new {
    background: var(--raised);
    color: var(--text);
    box-shadow:
      0 0 0 1px var(--line),
      var(--shadow-sm);
  }

  .find {
    margin: 0.125rem 0 0.875rem;
  }

  .label {
    flex: 1;
  }

  kbd {
    box-shadow: none;
  }

  .count {
    min-width: 1.125rem;
    padding: 0 0.3125rem;
    border-radius: 1rem;
    background: var(--accent-solid);
    color: var(--on-accent);
    font-size: var(--text-xs);
    font-weight: 600;
    line-height: 1.125rem;
    text-align: center;
  }

  @media (width < 56rem) {
    nav {
      width: auto;
      padding-inline: 0.5rem;
    }

    .entry {
      padding: 0 0.625rem;
    }

    .label {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
      white-space: nowrap;
    }

    kbd {
      display: none;
    }

    .count {
      position: absolute;
      top: -0.25rem;
      right: -0.25rem;
    }
  }

  @media (height < 28rem) {
    .brand {
      display: none;
    }

    .find {
      margin-bottom: 0;
    }
  }
</style>
