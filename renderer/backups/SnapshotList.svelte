<script lang="ts">
  import type { Snapshot } from '../../shared/backups'
  import { sizeWords } from '../../shared/size'
  import { counted } from '../../shared/words'
  import { capitalised, formatWhen } from '../lib/format'

  interface Props {
    snapshots: Snapshot[]
    index: number
    onchoose: (index: number) => void
  }

  let { snapshots, index, onchoose }: Props = $props()

  const group = $props.id()
  const ownerOf = ({ jobName, host }: Snapshot): string => (host ? `${jobName} on ${host}` : jobName)
  const severalOwners = $derived(new Set(snapshots.map(ownerOf)).size > 1)
  const minutes = $derived(snapshots.map(({ createdAt }) => formatWhen(createdAt)))
</script>

<div class="snapshots" role="radiogroup" aria-label="Snapshot">
  {#each snapshots as snapshot, row (snapshot.path)}
    {const sharesMinute = $derived(minutes[row] === minutes[row - 1] || minutes[row] === minutes[row + 1])}
    <label>
      <input class="cover" type="radio" name={group} checked={row === index} onchange={() => onchoose(row)} />
      <span class="when">{capitalised(formatWhen(snapshot.createdAt, sharesMinute))}</span>
      {#if severalOwners}<span class="small truncate">{ownerOf(snapshot)}</span>{/if}
      <span class="muted small">{counted(snapshot.files, 'file')} · {sizeWords(snapshot.bytes)}</span>
      {#if snapshot.warnings > 0}<span class="warning small">{counted(snapshot.warnings, 'warning')}</span>{/if}
      {#if snapshot.damaged}<span class="damaged small">Damaged</span>{/if}
    </label>
  {/each}
</div>

<style>
  .snapshots {
    padding: 0.375rem;
    overflow-y: auto;
    border-right: 1px solid var(--line);
    background: var(--sunken);
  }

  label {
    position: relative;
    display: grid;
    padding: 0.375rem 0.625rem;
    border-radius: var(--radius);
    font-variant-numeric: tabular-nums;
  }

  label:hover {
    background: var(--hover);
  }

  label:has(:checked) {
    background: var(--accent-soft);
  }

  .cover {
    position: absolute;
    width: 100%;
    height: 100%;
    border-radius: inherit;
    appearance: none;
    cursor: pointer;
  }

  .when {
    font-weight: 500;
  }

  :checked + .when {
    color: var(--accent);
  }

  .warning {
    color: var(--warning);
  }

  .damaged {
    color: var(--danger);
  }
</style>
