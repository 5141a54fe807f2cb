<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CornerDownLeft from '@lucide/svelte/icons/corner-down-left'
  import Plus from '@lucide/svelte/icons/plus'
  import { onMount } from 'svelte'
  import { isCalendarAddress } from '../../shared/calendars'
  import type { JobInput } from '../../shared/job'
  import { say, t } from '../../shared/messages/say'
  import type { Text } from '../../shared/messages/text'
  import type { Mark, TypedLine, WordChoice } from '../../shared/phrase'
  import { textOf } from '../../shared/problem'
  import type { JobView } from '../../shared/views'
  import { call } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { steppedIndex } from '../lib/keys'
  import { live } from '../lib/live.svelte'
  import { now } from '../lib/now'
  import { announce } from '../lib/toasts.svelte'
  import Button from '../ui/Button.svelte'
  import { withChoices } from './choices'
  import { windowDraft, type Draft } from './draft.svelte'
  import MarkedInput from './MarkedInput.svelte'
  import { pastedLines } from './pasted'
  import { pickTime } from './pick-time'
  import Question from './Question.svelte'
  import Reading from './Reading.svelte'

  interface Props {
    draft?: Draft
    autofocus?: boolean
    onadded?: (job: JobView) => void
    /** For a window with no dialogs of its own: the user wants to pick this job's time. */
    onpick?: (job: JobInput) => void
    oncalendar?: (url: string) => void
  }

  let {
    draft = windowDraft,
    autofocus,
    onadded,
    onpick,
    oncalendar = (url) => openDialog('calendar', { url }),
  }: Props = $props()

  const PREVIEW_COUNT = 4
  const REFRESH_MS = 20_000
  const id = $props.id()

  let input = $state<HTMLInputElement>()
  let refusal = $state.raw<{ line: string; message: Text }>()
  let selected = $state(0)
  /** The line in the field is on its way to being saved. */
  let isHeld = false
  let beforeMove: WordChoice[] = []

  // "In 20 min" moves on while the line stands.
  const tick = $derived(Math.floor(now() / REFRESH_MS))
  const preview = live(
    'phrase.preview',
    () => (draft.text.trim() && tick ? { ...draft.request, count: PREVIEW_COUNT, from: Date.now() } : undefined),
    ['jobs'],
  )
  const shown = $derived(preview.problem ? undefined : preview.value)
  const isCalendar = $derived(isCalendarAddress(draft.text))
  const question = $derived(shown?.questions[0])
  const refused = $derived(refusal?.line === JSON.stringify(draft.request) ? refusal.message : undefined)
  const problem = $derived(question ? undefined : (refused ?? preview.problem?.message))
  /** Enter has been pressed on this line, and the next one takes the selected answer. */
  const isAsking = $derived(question !== undefined && refused !== undefined)
  const showsAnswers = $derived(isAsking || shown?.marks.some(({ role }) => role === 'doubt'))

  onMount(() => {
    if (autofocus) input?.focus()
  })

  /**
   * Sends the text itself, not the preview, which may still be of what stood there a key ago. The field is emptied at
   * once, so that the next line can be begun, and a refused line comes back in front of whatever has been typed since.
   */
  async function add(isAnswered: boolean = false): Promise<void> {
    const sent = draft.request
    if (!sent.text.trim()) return
    // A line that is expected back stays where it is, caret and all, and so does one with pasted lines behind it.
    const isExpectedBack = isAnswered || ((preview.problem ?? question) !== undefined && !preview.loading)
    const stays = isExpectedBack || draft.waiting.length > 0
    const hasMore = draft.waiting.length > 0
    if (!stays) draft.edit('')
    isHeld = stays
    try {
      const added = await call('phrase.add', { ...sent, count: 1 })
      if (stays && draft.text === sent.text) draft.moveOn()
      announce({ ...added, notes: [] })
      if (!hasMore) onadded?.(added.job)
    } catch (error) {
      if (!stays) Object.assign(draft, sent, { text: [sent.text, draft.text].filter(Boolean).join(' ') })
      refuse(textOf(error))
    } finally {
      isHeld = false
    }
  }

  function refuse(message: Text): void {
    refusal = { line: JSON.stringify(draft.request), message }
    selected = 0
  }

  /** Takes an offer of the preview's. One that was made for earlier text no longer applies. */
  function decide(decision: Partial<TypedLine>): void {
    if (!preview.loading) Object.assign(draft, decision)
    input?.focus()
  }

  function answer(place: number): void {
    if (!shown || preview.loading || isHeld) return
    const reading = question?.readings[place]
    if (reading) {
      decide(reading.line)
      void add(true)
    } else if (onpick) onpick(shown.job)
    // The line stays until the editor has saved it.
    else pickTime(shown.job, () => draft.moveOn())
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    if (isCalendar) {
      oncalendar(draft.text.trim())
      draft.moveOn()
    } else if (isAsking) answer(selected)
    else if (!isHeld) void add()
  }

  /** Several lines are added one after another. A file's text is left to the window, which opens Import. */
  function onpaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text/plain') ?? ''
    const [first, ...rest] = pastedLines(text) ?? []
    if (first === undefined || rest.length === 0 || !input) return
    event.preventDefault()
    event.stopPropagation()
    input.setRangeText(first, input.selectionStart ?? 0, input.selectionEnd ?? 0, 'end')
    draft.edit(input.value)
    draft.waiting = [...rest, ...draft.waiting]
  }

  function move({ moved = [] }: Mark): void {
    beforeMove = draft.choices
    decide({ choices: withChoices(draft.choices, moved) })
  }

  /** Up and Down go through the answers. An Enter that is held down answers nothing. */
  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && event.repeat) event.preventDefault()
    if (!question || event.isComposing || !['ArrowUp', 'ArrowDown'].includes(event.key)) return
    event.preventDefault()
    if (isAsking) selected = steppedIndex(event.key, selected, question.readings.length + 1) ?? 0
    else refuse(question.message)
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys come from its field) -->
<form class="one-line card" {onsubmit} {onkeydown} {onpaste}>
  <div class="row line">
    <Plus size={17} />
    <MarkedInput
      bind:value={() => draft.text, (text) => draft.edit(text)}
      bind:input
      marks={shown?.marks ?? []}
      aria-label={t('Add a reminder or a command in one line')}
      aria-describedby="{id}-preview"
      aria-invalid={refused && !question ? true : undefined}
      aria-activedescendant={isAsking ? `${id}-answer-${selected}` : undefined}
      placeholder={t('Tea in 4 min, or stand-up every weekday at 9:30am')}
      onmove={move}
      onmoveback={() => (draft.choices = beforeMove)}
    />
    {#if draft.text.trim() && !showsAnswers}
      <Button type="submit" size="small" variant={shown ? 'primary' : 'secondary'}>
        {t('Add')}
        <CornerDownLeft size={13} />
      </Button>
    {/if}
  </div>
  <div id="{id}-preview" role="status" aria-label={t('Preview')}>
    {#if isCalendar}
      <p class="preview problem">{t('Press Enter to see what this calendar holds.')}</p>
    {:else if question && showsAnswers}
      <div class="preview doubt">
        <Question
          id="{id}-answer"
          {question}
          selected={isAsking ? selected : undefined}
          offersPicking
          onanswer={answer}
        />
      </div>
    {:else if problem}
      <p class={['preview problem', { refused }]}>
        {#if refused}<CircleAlert size={15} />{/if}{say(problem)}
      </p>
    {:else if shown}
      <div class="preview">
        <Reading preview={shown} onalternative={() => decide({ reading: shown.alternative?.reading })} />
      </div>
    {/if}
  </div>
  {#if draft.waiting.length > 0}
    <div class="waiting row small muted">
      <span class="grow truncate">
        {t('{count, plural, one {# more line} other {# more lines}}: {next}', {
          count: draft.waiting.length,
          next: draft.waiting[0],
        })}
      </span>
      <Button size="small" variant="ghost" onclick={() => draft.moveOn()}>{t('Skip this line')}</Button>
      <Button size="small" variant="ghost" onclick={() => (draft.waiting = [])}>{t('Drop the rest')}</Button>
    </div>
  {/if}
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

  .problem {
    gap: 1.125rem;
    padding-left: 3.25rem;
    color: var(--text-muted);
  }

  .refused {
    padding-left: 1.1875rem;
    color: var(--danger);
  }

  :is(.refused, .doubt) > :global(svg) {
    margin-top: 0.125rem;
  }

  .doubt {
    gap: 1.125rem;
    padding-left: 1.1875rem;
  }

  .doubt > :global(svg) {
    color: var(--faint);
  }

  .waiting {
    padding: 0.25rem 0.625rem 0.25rem 3.25rem;
    border-top: 1px solid var(--line);
  }
</style>
