<!-- A field for a time in words, which shows how it was read before Enter applies it. -->
<script lang="ts">
  import type { TimeRequest } from '../../shared/api/desktop'
  import { MINUTE_MS } from '../../shared/duration'
  import { LIMITS } from '../../shared/limits'
  import { say, t } from '../../shared/messages/say'
  import { duration, type Text } from '../../shared/messages/text'
  import type { Question as Asked } from '../../shared/phrase'
  import { textOf } from '../../shared/problem'
  import type { Change } from '../../shared/views'
  import Question from '../entry/Question.svelte'
  import { call } from '../lib/api'
  import { capitalised, formatWhen } from '../lib/format'
  import { steppedIndex } from '../lib/keys'
  import { live } from '../lib/live.svelte'
  import { now } from '../lib/now'
  import Button from '../ui/Button.svelte'
  import { PURPOSES } from './typed-time'

  let { request, ondone }: { request: TimeRequest; ondone: (change: Change) => void } = $props()

  const id = $props.id()
  const purpose = $derived(PURPOSES[request.purpose])
  let text = $state('')
  let refusal = $state.raw<Text>()
  let busy = $state(false)
  /** Enter has raised it, and the next one takes the selected answer. */
  let question = $state.raw<Asked>()
  let selected = $state(0)
  // What is moved to "friday" keeps its time of day.
  const words = $derived({ text, keepTimeOf: request.due })
  const reading = live('time.read', () => (text.trim() ? words : undefined))

  /** The text is read afresh, because the preview may be a key behind, and "20m" counts from now. */
  async function submit(place: number): Promise<void> {
    if (busy || !text.trim()) return
    busy = true
    try {
      const { at, questions } = await call('time.read', { ...words, answers: question?.readings[place]?.line.answers })
      question = questions[0]
      selected = 0
      if (!question) ondone(await purpose.apply(request, at))
    } catch (error) {
      refusal = textOf(error)
    } finally {
      busy = false
    }
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault()
    void submit(selected)
  }

  /** An Enter that is held down answers nothing. */
  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && event.repeat) event.preventDefault()
    if (!question || event.isComposing || !['ArrowUp', 'ArrowDown'].includes(event.key)) return
    event.preventDefault()
    selected = steppedIndex(event.key, selected, question.readings.length) ?? 0
  }
</script>

<form {onsubmit}>
  <div class="row">
    <input
      aria-label={purpose.title(request)}
      aria-describedby={id}
      aria-invalid={refusal ? true : undefined}
      placeholder={t('20 min, 3pm, or Friday 9:30')}
      autocomplete="off"
      maxlength={LIMITS.phraseLength}
      data-autofocus
      bind:value={text}
      aria-activedescendant={question && `${id}-answer-${selected}`}
      oninput={() => (refusal = question = undefined)}
      {onkeydown}
      {@attach (input) => input.focus()}
    />
    <Button type="submit" variant="primary">{say(purpose.verb)}</Button>
  </div>
  <div {id} class={['reading small', refusal ? 'refused' : 'muted']} role="status">
    {#if refusal || reading.problem}
      {say(refusal ?? reading.problem?.message ?? '')}
    {:else if question}
      <div class="question"><Question id="{id}-answer" {question} {selected} onanswer={submit} /></div>
    {:else if reading.value}
      {const { at, notes } = $derived(reading.value)}
      <strong>{capitalised(formatWhen(at))}</strong> · {t('in {distance}', {
        distance: duration(Math.ceil((at - now()) / MINUTE_MS) * MINUTE_MS, 2),
      })}
      {#each notes as note, index (index)}<br />{say(note)}{/each}
    {/if}
  </div>
</form>

<style>
  .question {
    display: flex;
    gap: 1.125rem;
  }

  .reading {
    min-height: 1.125rem;
    margin-top: 0.5rem;
    overflow-wrap: anywhere;
  }

  strong {
    color: var(--text);
  }

  .refused {
    color: var(--danger);
  }
</style>
