<!-- The files that went from one folder at one time. All of them come back in one step, or each by itself. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import File from '@lucide/svelte/icons/file'
  import type { ComponentProps } from 'svelte'
  import { SvelteSet } from 'svelte/reactivity'
  import { keptText, type Deletion } from '../../shared/backups/deleted'
  import { printable } from '../../shared/backups/reports'
  import { say, t } from '../../shared/messages/say'
  import { size } from '../../shared/messages/text'
  import { now } from '../lib/now'
  import Badge from '../ui/Badge.svelte'
  import Button from '../ui/Button.svelte'
  import type Deleted from './Deleted.svelte'
  import { nameOf, parentOf } from './rows'

  let { deletion, onrestore }: { deletion: Deletion } & Pick<ComponentProps<typeof Deleted>, 'onrestore'> = $props()

  const LISTED = 200

  const { snapshotPath: snapshot, folder, isWhole, files, bytes, entries } = $derived(deletion)
  const only = $derived(files === 1 && !isWhole ? entries[0] : undefined)
  const title = $derived(
    only || isWhole
      ? nameOf(only?.path ?? folder)
      : t('{files, number} files from {folder}', { files, folder: nameOf(folder) }),
  )
  const listed = $derived(entries.slice(0, LISTED))
  let isOpen = $state(false)
  /** The list changes only with the next backup. */
  const restored = new SvelteSet<string>()

  async function restore(path: string): Promise<void> {
    const part = path === folder ? { snapshot, deleted: true, inFolder: folder } : { snapshot, paths: [path] }
    if (await onrestore(part)) restored.add(path)
  }
</script>

{#snippet action(path: string, name: string)}
  {#if restored.has(folder) || restored.has(path)}
    <Badge tone="success">{t('Restored')}</Badge>
  {:else}
    <Button size="small" aria-label={t('Restore {name}', { name })} onclick={() => restore(path)}>
      {t('Restore')}
    </Button>
  {/if}
{/snippet}

<li>
  <div class="row">
    {#if only}
      <span class="icon"><File size={15} /></span>
    {:else}
      <Button
        variant="ghost"
        size="small"
        icon={isOpen ? ChevronDown : ChevronRight}
        label={t('Files of {title}', { title })}
        aria-expanded={isOpen}
        onclick={() => (isOpen = !isOpen)}
      />
    {/if}
    <div class="item-text">
      <p class="item-title truncate" title={printable(only?.path ?? folder)}>{title}</p>
      <p class="muted small truncate">
        {[
          only?.emptied && t('Emptied'),
          isWhole
            ? t('{files, plural, one {# file} other {# files}} · {bytes}', { files, bytes: size(bytes) })
            : say(size(bytes)),
          parentOf(only?.path ?? folder),
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
    </div>
    <span class="kept muted small">{say(keptText(deletion, now()))}</span>
    {@render action(folder, title)}
  </div>
  {#if isOpen}
    <ul aria-label={t('Files of {title}', { title })}>
      {#each listed as { path, bytes, emptied } (path)}
        <li class="row">
          <span class="grow truncate" title={printable(path)}>{printable(path.slice(folder.length + 1))}</span>
          {#if emptied}<span class="muted small">{t('Emptied')}</span>{/if}
          <span class="kept muted small">{say(size(bytes))}</span>
          {@render action(path, nameOf(path))}
        </li>
      {/each}
      {#if files > listed.length}
        <li class="muted small">{t('and {more, number} more', { more: files - listed.length })}</li>
      {/if}
    </ul>
  {/if}
</li>

<style>
  li {
    padding-block: 0.25rem;
  }

  ul {
    padding-left: 2.1875rem;
  }

  .icon {
    display: flex;
    flex: none;
    justify-content: center;
    width: 1.6875rem;
    color: var(--faint);
  }

  .kept {
    flex: none;
  }
</style>
