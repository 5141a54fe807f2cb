<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CornerDownLeft from '@lucide/svelte/icons/corner-down-left'
  import Play from '@lucide/svelte/icons/play'
  import Plus from '@lucide/svelte/icons/plus'
  import { onMount } from 'svelte'
  import { messageOf } from '../../shared/problem'
  import type { JobView } from '../../shared/views'
  import { call } from '../lib/api'
  import { withLocalTimes } from '../lib/format'
  import { live } from '../lib/live.svelte'
  import { now } from '../lib/now'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import KindIcon from '../ui/KindIcon.svelte'
  import MarkedInput from './MarkedInput.svelte'
  import NextTimes from './NextTimes.svelte'

  let { autofocus, onadded }: { autofocus?: boolean; onadded?: (job: JobView) => void } = $props()

  const PREVIEW_COUNT = 4
  const REFRESH_MS = 20_000
  const id = $props.id()

  let text = $state('')
  let input = $state<HTMLInputElement>()
  /** The other reading, if the user chose it. It lapses when the line has only one. */
  let reading = $state<'reminder' | 'run'>()
  let refusal = $state<{ text: string; message: string }>()

  // "In 20 min" moves on while the line stands.
  const tick = $derived(Math.floor(now() / REFRESH_MS))
  const preview = live(
    'phrase.preview',
    () => (text.trim() && tick ? { text, reading, count: PREVIEW_COUNT, from: Date.now() } : undefined),
    ['jobs'],
  )
  const shown = $derived(preview.problem ? undefined : preview.value)
  const refused = $derived(refusal?.text === text ? refusal.message : undefined)
  const problem = $derived(refused ?? preview.problem?.message)

  onMount(() => {
    if (autofocus) input?.focus()
  })

  function oninput(): void {
    if (reading === 'run' || !/run\s/i.test(text)) reading = undefined
  }

  /**
   * Sends the text itself, not the preview, which may still be of what stood there a key ago. The field is emptied at
   * once, so that the next line can be begun, and a refused line comes back in front of whatever has been typed since.
   */
  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const [typed, chosen] = [text, reading]
    if (!typed.trim()) return
    // A line that the preview has refused is expected back, so it stays where it is, caret and all.
    const stays = preview.problem !== undefined && !preview.loading
    if (!stays) [text, reading] = ['', undefined]
    try {
      const added = await call('phrase.add', { text: typed, reading: chosen, count: 1 })
      if (stays && text === typed) text = ''
      announce({ ...added, notes: [] })
      onadded?.(added.job)
    } catch (error) {
      if (!stays) [text, reading] = [text ? `${typed} ${text}` : typed, chosen]
      refusal = { text, message: messageOf(error) }
    }
  }

  function switchReading(): void {
    reading = shown?.alternative?.reading
    input?.focus()
  }
</script>

<form class="one-line card" onsubmit={add}>
  <div class="row line">
    <Plus size={17} />
    <MarkedInput
      bind:value={text}
      bind:input
      marks={shown?.marks ?? []}
      aria-label="Add a reminder or a command in one line"
      aria-describedby="{id}-preview"
      aria-invalid={refused ? true : undefined}
      placeholder="Tea in 4 min, or stand-up every weekday at 9:30"
      {oninput}
    />
    {#if text.trim()}
      <Button type="submit" size="small" variant={shown ? 'primary' : 'secondary'}>
        Add <CornerDownLeft size={13} />
      </Button>
    {/if}
  </div>
  <div id="{id}-preview" role="status" aria-label="Preview">
    {#if problem}
      <p class={['preview problem', { refused }]}>
        {#if refused}<CircleAlert size={15} />{/if}{problem}
      </p>
    {:else if shown}
      {const { job, target, alternative } = $derived(shown)}
      <div class="preview">
        {#if target}<span class="run"><Play size={14} /></span>{:else}<KindIcon kind={job.action.kind} />{/if}
        <div class="grow reading">
          <div>
            {#if job.action.kind === 'script'}
              <code class="title">{job.action.command}</code>
            {:else}
              <strong class="title">{target ? `Run ${target.name}` : job.name}</strong>
            {/if}
            <p class="muted small">
              {#if target}One extra run; its schedule stays as it is{:else}
                {job.action.kind === 'script' ? 'Command' : 'Reminder'} · {withLocalTimes(shown.description)}
              {/if}
            </p>
          </div>
          {#if shown.slots.length > 0}<NextTimes slots={shown.slots.filter((slot) => !slot.excluded)} />{/if}
          {#each shown.notes as note, index (index)}<p class="muted small">{note}</p>{/each}
        </div>
        {#if alternative}
          <Button size="small" class="other" onclick={switchReading}>
            <span class="truncate">{alternative.label}</span>
          </Button>
        {/if}
      </div>
    {/if}
  </div>
</form>

<style>
  .one-line {
    border-color: var(--line-strong);
    box-shadow: var(--shadow-sm);
    transition:
      border-color var(--quick),
      box-shadow var(--quick);
  }

  .one-line:has(:global(input:focus)) {
    border-color: var(--accent);
    box-shadow: 0 0 0 3px var(--accent-soft);
  }

  .line {
    gap: 1.0625rem;
    padding: 0 0.625rem 0 1.125rem;
  }

  .line > :global(svg) {
    color: var(--faint);
  }

  .preview {
    display: flex;
    align-items: flex-start;
    gap: 0.75rem;
    padding: 0.6875rem 0.625rem 0.75rem 0.75rem;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  .preview :global(.other) {
    max-width: 40%;
  }

  .reading {
    display: grid;
    gap: 0.375rem;
  }

  .title {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  code.title {
    white-space: pre-wrap;
  }

  .run {
    display: grid;
    place-items: center;
    width: 1.75rem;
    height: 1.75rem;
    border-radius: 8px;
    background: var(--accent-soft);
    color: var(--accent);
  }

  .problem {
    gap: 1.125rem;
    padding-left: 3.25rem;
    color: var(--text-muted);
  }

  .refused {
    padding-left: 1.1875rem;
    color: var(--danger);
  }

  .refused :global(svg) {
    margin-top: 0.125rem;
  }
</style>
