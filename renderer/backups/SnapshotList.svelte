<script lang="ts">
  import type { Snapshot, Usage } from '../../shared/backups'
  import { t } from '../../shared/messages/say'
  import { size } from '../../shared/messages/text'
  import { capitalised, formatWhen } from '../lib/format'

  interface Props {
    snapshots: Snapshot[]
    /** It takes longer to work out than the list. */
    usage?: Usage
    chosen: Snapshot
    onchoose: (snapshot: Snapshot) => void
  }

  let { snapshots, usage, chosen, onchoose }: Props = $props()

  const group = $props.id()
  const ownerOf = ({ jobName, host }: Snapshot): string =>
    host ? t('{jobName} on {host}', { jobName, host }) : jobName
  const severalOwners = $derived(new Set(snapshots.map(ownerOf)).size > 1)
  const hasEncrypted = $derived(snapshots.some(({ form }) => form === 'repository'))
  const costs = $derived(new Map(usage?.snapshots.map(({ path, addedBytes }) => [path, addedBytes])))
  const minutes = $derived(snapshots.map(({ createdAt }) => formatWhen(createdAt)))
</script>

<div class="snapshots" role="radiogroup" aria-label={t('Snapshot')}>
  {#each snapshots as snapshot, row (snapshot.path)}
    {const sharesMinute = $derived(minutes[row] === minutes[row - 1] || minutes[row] === minutes[row + 1])}
    <label>
      <input
        class="cover"
        type="radio"
        name={group}
        checked={snapshot === chosen}
        onchange={() => onchoose(snapshot)}
        {@attach (input) => void (snapshot === chosen && input.scrollIntoView({ block: 'nearest' }))}
      />
      <span class="when">{capitalised(formatWhen(snapshot.createdAt, sharesMinute))}</span>
      {#if snapshot.drive}<span class="small truncate">{snapshot.drive}</span>{/if}
      {#if severalOwners}<span class="small truncate">{ownerOf(snapshot)}</span>{/if}
      <!-- Older versions of restic do not record what a snapshot holds. -->
      {#if snapshot.files > 0}
        <span class="muted small">
          {t('{files, plural, one {# file} other {# files}} · {bytes}', {
            files: snapshot.files,
            bytes: size(snapshot.bytes),
          })}
        </span>
      {/if}
      {#if hasEncrypted && snapshot.form !== 'repository'}<span class="warning small">{t('Not encrypted')}</span>{/if}
      {#if costs.has(snapshot.path)}<span class="muted small">
          {t('Adds {bytes}', { bytes: size(costs.get(snapshot.path)!) })}
        </span>{/if}
      {#if snapshot.warnings > 0}<span class="warning small">{t('Incomplete')}</span>{/if}
      {#if snapshot.held}<span class="warning small">{t('Before the loss')}</span>{/if}
      {#if snapshot.damaged}<span class="damaged small">{t('Damaged')}</span>{/if}
    </label>
  {/each}
</div>

<style>
  .snapshots {
    padding: 0.375rem;
    overflow-y: auto;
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

  @media (width < 36rem) {
    .snapshots {
      display: flex;
      white-space: nowrap;
    }

    label {
      align-content: start;
    }
  }
</style>
