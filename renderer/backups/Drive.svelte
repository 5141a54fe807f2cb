<script lang="ts">
  import HardDrive from '@lucide/svelte/icons/hard-drive'
  import { schemeOf } from '../../shared/actions/backup'
  import type { DriveStatus } from '../../shared/backups'
  import { spaceText } from '../../shared/backups/reports'
  import { say, t } from '../../shared/messages/say'
  import { formatRelative } from '../lib/format'
  import Badge from '../ui/Badge.svelte'
  import Menu from '../ui/Menu.svelte'

  let { drive, onforget }: { drive: DriveStatus; onforget?: () => void } = $props()

  const NEARLY_FULL = 0.9

  const { label, path, connected, overdue, snapshots, lastCompleteAt, space, lacks } = $derived(drive)
  /** Whether a server answers is known only once a run tries it. */
  const isServer = $derived(schemeOf(path) !== undefined)
</script>

<li class="row wrap">
  <HardDrive size={17} color={connected ? 'var(--backup)' : 'var(--faint)'} />
  <div class="item-text">
    <div class="row wrap">
      <span class="item-title" title={path}>{label}</span>
      <span class="muted small">{isServer ? t('Server') : connected ? t('Connected') : t('Not connected')}</span>
      {#if overdue}<Badge tone="warning">{t('Overdue')}</Badge>{/if}
      {#if snapshots > 0 && lacks.length > 0}<Badge tone="warning">{t('Lacks a folder')}</Badge>{/if}
    </div>
    <span class="muted small">
      {lastCompleteAt === undefined
        ? t('No complete backup on it yet')
        : t('Backed up {ago} · {snapshots, plural, one {# snapshot} other {# snapshots}}', {
            ago: formatRelative(lastCompleteAt),
            snapshots,
          })}
    </span>
  </div>
  {#if space}
    {const used = $derived(1 - space.freeBytes / space.totalBytes)}
    <div class="space">
      <span class="muted small">{say(spaceText(space))}</span>
      <div class="track"><div class={['fill', { full: used > NEARLY_FULL }]} style:width="{used * 100}%"></div></div>
    </div>
  {/if}
  {#if onforget}
    <Menu
      variant="ghost"
      size="small"
      label={t('More for {name}', { name: label })}
      items={[{ label: t('Stop using this drive'), run: onforget }]}
    />
  {/if}
</li>

<style>
  li {
    column-gap: 0.75rem;
    padding-block: 0.625rem;
    border-top: 1px solid var(--line);
  }

  .item-text {
    flex-basis: 11rem;
  }

  .space {
    flex: 0 1 14rem;
  }

  .track {
    height: 4px;
    margin-top: 0.25rem;
    overflow: hidden;
    border-radius: 2px;
    background: var(--pressed);
  }

  .fill {
    height: 100%;
    background: var(--backup);
  }

  .full {
    background: var(--warning-mark);
  }
</style>
