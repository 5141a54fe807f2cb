<script lang="ts">
  import File from '@lucide/svelte/icons/file'
  import FileSymlink from '@lucide/svelte/icons/file-symlink'
  import Folder from '@lucide/svelte/icons/folder'
  import History from '@lucide/svelte/icons/history'
  import { say, t } from '../../shared/messages/say'
  import { size } from '../../shared/messages/text'
  import { capitalised, formatWhen } from '../lib/format'
  import Badge from '../ui/Badge.svelte'
  import Button from '../ui/Button.svelte'
  import type { Row } from './rows'
  import type { Selection } from './selection'

  /** `onopen` enters a folder, or shows a file's versions. */
  let { row, selection, onopen }: { row: Row; selection: Selection; onopen?: () => void } = $props()

  const ICONS = { file: File, folder: Folder, link: FileSymlink }

  const { path, snapshot, type, title, detail, labels, modifiedAt, bytes } = $derived(row)
  const Icon = $derived(ICONS[type])
  const tick = $derived(selection.stateOf(path, snapshot))
</script>

<li class="row">
  <label class="row grow">
    <input
      type="checkbox"
      aria-label={title}
      checked={tick === 'ticked' || tick === 'implied'}
      indeterminate={tick === 'partly' && onopen !== undefined}
      disabled={tick === 'implied'}
      onchange={() => selection.toggle(path, snapshot)}
    />
    <span class={['icon', type]}><Icon size={15} /></span>
    <span class="name grow" title={path}>
      {#if type === 'folder'}
        <button type="button" class="truncate" onclick={onopen}>{title}</button>
      {:else}
        <span class="truncate">{title}</span>
      {/if}
      {#if detail}<span class="detail muted small truncate">{say(detail)}</span>{/if}
    </span>
    {#if labels.length > 0}
      <span class="labels">
        {#each labels as { text, tone }, index (index)}<Badge {tone}>{say(text)}</Badge>{/each}
      </span>
    {:else if modifiedAt !== undefined}<span class="time muted small">{capitalised(formatWhen(modifiedAt))}</span>{/if}
    <span class="size muted small">{type === 'link' ? t('Link') : say(size(bytes))}</span>
  </label>
  <span class="versions">
    {#if type === 'file' && onopen}
      <Button
        variant="ghost"
        size="small"
        icon={History}
        label={t('Versions of {title}', { title })}
        onclick={onopen}
      />
    {/if}
  </span>
</li>

<style>
  li {
    gap: 0;
    border-radius: var(--radius);
  }

  li:hover {
    background: var(--hover);
  }

  label {
    min-height: 1.875rem;
    padding: 0 0.375rem 0 0.5625rem;
    font-variant-numeric: tabular-nums;
  }

  .icon {
    display: flex;
    margin-left: 0.125rem;
    color: var(--faint);
  }

  .folder {
    color: var(--backup);
  }

  .name {
    display: flex;
    min-width: 45%;
    align-items: baseline;
    gap: 0.5rem;
  }

  /* The name comes first. Labels that find no room beside it go below each other. */
  .labels {
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    gap: 0.125rem 0.25rem;
    min-width: 0;
    overflow: hidden;
  }

  .detail {
    flex: 1;
  }

  .name button {
    padding-block: 0.3125rem;
  }

  .name button:last-child {
    flex: 1 1 auto;
  }

  .size {
    flex: none;
    width: 3.5rem;
    text-align: right;
  }

  .versions {
    display: flex;
    flex: none;
    width: 1.6875rem;
  }

  @media (width < 44rem) {
    .time,
    .icon {
      display: none;
    }
  }
</style>
