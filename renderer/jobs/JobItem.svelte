<script lang="ts">
  import Play from '@lucide/svelte/icons/play'
  import Square from '@lucide/svelte/icons/square'
  import { actionKind } from '../../shared/action'
  import { jobTraits } from '../../shared/job'
  import { say, t } from '../../shared/messages/say'
  import type { JobView } from '../../shared/views'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { formatWhen } from '../lib/format'
  import { awaitsApproval, runNow, setEnabled } from '../lib/job-actions'
  import { attempt, edit } from '../lib/toasts.svelte'
  import { getOnlyReminders } from '../shell/engine.svelte'
  import Badge from '../ui/Badge.svelte'
  import Button from '../ui/Button.svelte'
  import KindIcon from '../ui/KindIcon.svelte'
  import Menu from '../ui/Menu.svelte'
  import Switch from '../ui/Switch.svelte'
  import { jobMenu } from './job-menu'
  import JobStatus from './JobStatus.svelte'
  import OutcomeStrip from './OutcomeStrip.svelte'

  let { job, selected, ontoggle }: { job: JobView; selected: boolean; ontoggle: (range: boolean) => void } = $props()

  const SHOWN_TAGS = 2
  const onlyReminders = getOnlyReminders()
  const { unanswered, lastDoneAt } = $derived(job.state)
  /** The next time of a one-off is all that its schedule would say. */
  const isDueOnce = $derived(jobTraits(job).isSingle && job.state.status === 'scheduled')
  const tags = $derived(job.tags ?? [])

  function onkeydown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.altKey || event.repeat) return
    const key = `${event.metaKey ? 'meta+' : ''}${event.key.toLowerCase()}`
    if (key === 'x') ontoggle(event.shiftKey)
    else if (key === 'r') void runNow(job.id)
    else if (key === 'delete' || key === 'meta+backspace') void edit(call('jobs.remove', { jobs: [job.id] }))
  }
</script>

<li class={['item', { selected, off: !job.enabled }]}>
  <label class="pick">
    <KindIcon kind={job.action.kind} />
    <input
      type="checkbox"
      aria-label={t('Select {name}', { name: job.name })}
      checked={selected}
      onclick={(event) => ontoggle(event.shiftKey)}
    />
  </label>
  <div class={['item-columns', onlyReminders() && 'roomy']}>
    <div class="item-text">
      <div class="row">
        <button class="item-title truncate" title={job.name} onclick={() => openDialog('editor', { job })} {onkeydown}>
          {job.name}
        </button>
        {#each tags.slice(0, SHOWN_TAGS) as tag, index (index)}<span class="tag"><Badge>{tag}</Badge></span>{/each}
        {#if tags.length > SHOWN_TAGS}<span class="tag"><Badge>+{tags.length - SHOWN_TAGS}</Badge></span>{/if}
      </div>
      {#if !isDueOnce}<span class="muted small truncate">{say(job.state.description)}</span>{/if}
      {#if unanswered}
        <span class="detail small">{t('{unanswered, number} not done yet', { unanswered })}</span>
      {:else if lastDoneAt}
        <span class="muted small">{t('Last done {when}', { when: formatWhen(lastDoneAt) })}</span>
      {/if}
      {#if job.state.detail && !unanswered}<span class={['small', job.state.status === 'waiting' ? 'detail' : 'muted']}>
          {say(job.state.detail)}
        </span>{/if}
    </div>
    <JobStatus {job} />
  </div>
  {#if !onlyReminders()}<OutcomeStrip {job} />{/if}
  <div class="item-actions">
    {#if awaitsApproval(job)}
      <Button size="small" aria-label={t('Approve {name}', { name: job.name })} onclick={() => setEnabled([job], true)}>
        {t('Approve')}
      </Button>
    {:else}
      {#if job.state.status === 'running'}
        <Button
          size="small"
          variant="ghost"
          icon={Square}
          label={t('Stop {name}', { name: job.name })}
          onclick={() => attempt(call('jobs.stop', { job: job.id }))}
        />
      {:else if actionKind(job.action).takesWorker}
        <Button
          class="on-hover"
          size="small"
          variant="ghost"
          icon={Play}
          label={t('Run {name} now', { name: job.name })}
          onclick={() => runNow(job.id)}
        />
      {/if}
      <Switch
        aria-label={t('Enable {name}', { name: job.name })}
        bind:checked={() => job.enabled, (on) => setEnabled([job], on ?? false)}
      />
    {/if}
    <Menu size="small" variant="ghost" label={t('Actions for {name}', { name: job.name })} items={jobMenu(job)} />
  </div>
</li>

<style>
  .item {
    padding-block: 0.4375rem;
  }

  .item.selected {
    background: var(--accent-soft);
  }

  .item.selected:has(+ :global(.selected)) {
    border-end-start-radius: 0;
    border-end-end-radius: 0;
  }

  :global(.selected) + .item.selected {
    border-start-start-radius: 0;
    border-start-end-radius: 0;
  }

  /* The checkbox takes the icon's place when it is pointed at, and while any job is selected. */
  .pick {
    position: relative;
    z-index: 1;
    display: grid;
    place-items: center;
    cursor: pointer;
  }

  .pick > :global(*) {
    grid-area: 1 / 1;
  }

  input {
    z-index: 1;
    opacity: 0;
    cursor: pointer;
  }

  :is(.item:hover, :global(.selecting)) input,
  input:focus-visible {
    opacity: 1;
  }

  :is(.item:hover, :global(.selecting), .item:has(input:focus-visible)) .pick > :global(span) {
    opacity: 0;
  }

  .off .pick > :global(span) {
    filter: grayscale(1);
  }

  .off .item-title {
    color: var(--text-muted);
  }

  .tag {
    display: none;
  }

  @container page (width > 42rem) {
    .item-columns {
      grid-template-columns: minmax(0, 1fr) 9.5rem;
    }
  }

  @container page (width > 32rem) {
    .roomy {
      grid-template-columns: minmax(0, 1fr) 9.5rem;
    }

    .roomy + .item-actions {
      width: auto;
    }

    .tag {
      display: flex;
      flex: none;
      max-width: 6rem;
    }
  }

  /* Nearly every job is on, so a column of lit switches would be the loudest thing on the page. */
  .item:not(:hover, :focus-within) :global(.switch[aria-checked='true']) {
    background: color-mix(in srgb, var(--accent-solid) 68%, var(--surface));
  }

  .detail {
    color: var(--warning);
  }

  .item-actions {
    justify-content: flex-end;
    width: 6.375rem;
  }

  /* The menu still offers Run now and History. */
  @container page (width < 24rem) {
    .item > :global(a),
    .item-actions :global(.on-hover) {
      display: none;
    }

    .item-actions {
      width: auto;
    }
  }
</style>
