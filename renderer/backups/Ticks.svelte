<!-- What is ticked for a restore, wherever in the snapshots it is. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import { printable } from '../../shared/backups/reports'
  import { t } from '../../shared/messages/say'
  import Button from '../ui/Button.svelte'
  import { nameOf } from './rows'
  import type { Selection } from './selection'

  let { selection }: { selection: Selection } = $props()
</script>

<ul class="row wrap small" aria-label={t('Chosen')}>
  {#each selection.bySnapshot() as { snapshot, paths } (snapshot)}
    {#each paths as path (path)}
      <li class="row" title={printable(path)}>
        <span class="truncate">{nameOf(path)}</span>
        <Button
          variant="ghost"
          size="small"
          icon={X}
          label={t('Untick {name}', { name: nameOf(path) })}
          onclick={() => selection.toggle(path, snapshot)}
        />
      </li>
    {/each}
  {/each}
</ul>

<style>
  ul {
    gap: 0.25rem;
    max-height: 3.75rem;
    overflow-y: auto;
  }

  li {
    gap: 0;
    max-width: 14rem;
    padding-left: 0.5rem;
    border-radius: var(--radius);
    background: var(--accent-soft);
  }
</style>
