<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import ChevronUp from '@lucide/svelte/icons/chevron-up'
  import Copy from '@lucide/svelte/icons/copy'
  import { t } from '../../shared/messages/say'
  import { msg } from '../../shared/messages/text'
  import { followLog } from '../lib/follow-log.svelte'
  import { styledSpans, withMatches } from '../lib/log-text'
  import { attempt, toast } from '../lib/toasts.svelte'
  import Button from './Button.svelte'
  import SearchInput from './SearchInput.svelte'

  /** `compact` leaves out the search, and is less tall. `sought` is searched for at first, if the output holds it. */
  let {
    jobId,
    runId,
    compact,
    sought = '',
  }: { jobId: string; runId: string; compact?: boolean; sought?: string } = $props()

  const FOLLOW_WITHIN_PX = 24

  const log = followLog(() => ({ jobId, runId }))
  let typed = $state<string>()
  let step = $state(0)
  let pane = $state<HTMLElement>()
  let following = true

  const spans = $derived(styledSpans(log.text))
  const search = $derived(typed ?? (withMatches(spans, sought).count > 0 ? sought : ''))
  const found = $derived(withMatches(spans, search))
  const current = $derived(((step % found.count) + found.count) % found.count)

  $effect(() => {
    if (spans.length && following && !search) pane?.scrollTo({ top: pane.scrollHeight })
  })

  $effect(() => {
    if (search && current >= 0) pane?.querySelector('.current')?.scrollIntoView({ block: 'nearest' })
  })

  function onscroll(): void {
    if (pane) following = pane.scrollHeight - pane.scrollTop - pane.clientHeight < FOLLOW_WITHIN_PX
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return
    event.preventDefault()
    step += event.shiftKey ? -1 : 1
  }

  function copy(): void {
    const text = spans.map((span) => span.text).join('')
    void attempt(navigator.clipboard.writeText(text).then(() => toast(msg('Copied the output'))))
  }
</script>

<div class={['log', { compact }]}>
  {#if !compact && spans.length}
    <div class="tools row">
      <SearchInput
        label={t('Search the output')}
        bind:value={() => search, (text) => (typed = text)}
        oninput={() => (step = 0)}
        {onkeydown}
      />
      {#if search}
        <span class="muted small" role="status">
          {found.count
            ? t('{current} of {count}', { current: current + 1, count: `${found.count}${found.more ? '+' : ''}` })
            : t('No matches')}
        </span>
        <Button
          variant="ghost"
          size="small"
          icon={ChevronUp}
          label={t('Previous match')}
          data-repeats
          onclick={() => step--}
        />
        <Button
          variant="ghost"
          size="small"
          icon={ChevronDown}
          label={t('Next match')}
          data-repeats
          onclick={() => step++}
        />
      {/if}
      <span class="grow"></span>
      <Button variant="ghost" size="small" icon={Copy} label={t('Copy the output')} onclick={copy} />
    </div>
  {/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <div class="pane mono" role="region" aria-label={t('Output')} tabindex="0" bind:this={pane} {onscroll}>
    {#each found.spans as span, index (index)}
      <span
        class={[span.decorations, span.match !== undefined && 'match', span.match === current && 'current']}
        style:color={span.color}
        style:--ground={span.background}
      >
        {span.text}
      </span>
    {:else}
      <span class="muted">{log.problem ?? (log.done ? t('No output.') : t('No output yet.'))}</span>
    {/each}
  </div>
</div>

<style>
  .log {
    --ansi-black: var(--text-muted);
    --ansi-red: var(--danger);
    --ansi-green: var(--success);
    --ansi-yellow: var(--warning);
    --ansi-blue: light-dark(#1f5fc4, #7db4ff);
    --ansi-magenta: light-dark(#9a32b5, #e29bf2);
    --ansi-cyan: var(--backup);
    --ansi-white: var(--text);
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: calc(var(--radius) + 2px);
    background: var(--sunken);
  }

  .tools {
    padding: 0.375rem;
    border-bottom: 1px solid var(--line);
    white-space: nowrap;
  }

  .pane {
    max-height: max(8rem, 100dvh - 28rem);
    padding: 0.625rem 0.75rem;
    overflow-y: auto;
    outline-offset: -2px;
    line-height: 1.6;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .compact .pane {
    max-height: 12rem;
  }

  /* A tint of the colour asked for, so that text stays readable on it in both themes. */
  .pane span {
    background: color-mix(in srgb, var(--ground, transparent) 20%, transparent);
  }

  .bold {
    font-weight: 700;
  }

  .dim {
    color: var(--text-muted);
  }

  .italic {
    font-style: italic;
  }

  .underline {
    text-decoration: underline;
  }

  .strikethrough {
    text-decoration: line-through;
  }

  .pane .match {
    background: light-dark(#fdf0b0, #453a12);
  }

  .current {
    border-radius: 2px;
    outline: 2px solid var(--warning-mark);
    scroll-margin: 3rem;
  }
</style>
