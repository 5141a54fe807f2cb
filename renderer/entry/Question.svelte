<!-- A question about the line. The field keeps the keyboard, and says which answer is selected. -->
<script lang="ts">
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark'
  import CornerDownLeft from '@lucide/svelte/icons/corner-down-left'
  import { say, t } from '../../shared/messages/say'
  import type { Question } from '../../shared/phrase'
  import { capitalised, formatWhen } from '../lib/format'

  interface Props {
    id: string
    question: Question
    /** The place after the readings is that of "Pick a time". */
    selected?: number
    offersPicking?: boolean
    onanswer: (place: number) => void
  }

  let { id, question, selected, offersPicking, onanswer }: Props = $props()

  const rows = $derived([
    ...question.readings.map(({ label, description = '', at }) => ({
      label: say(label),
      detail: at === undefined ? say(description) : capitalised(formatWhen(at)),
    })),
    ...(offersPicking ? [{ label: t('Pick a time…'), detail: '' }] : []),
  ])
</script>

<CircleHelp size={15} />
<div class="grow">
  <p>{say(question.message)}</p>
  <ul role="listbox" aria-label={t('Readings')}>
    {#each rows as { label, detail }, place (place)}
      <!-- svelte-ignore a11y_click_events_have_key_events (the field handles the keys) -->
      <li
        id="{id}-{place}"
        class="row"
        role="option"
        aria-selected={place === selected}
        onclick={() => onanswer(place)}
      >
        <span class="grow words">{label} <span class="muted small">{detail}</span></span>
        {#if place === selected}<CornerDownLeft size={13} />{/if}
      </li>
    {/each}
  </ul>
</div>

<style>
  ul {
    margin-top: 0.375rem;
    margin-left: -0.625rem;
  }

  li {
    padding: 0.3125rem 0.625rem;
    border-radius: var(--radius);
    cursor: pointer;
  }

  li:hover {
    background: var(--hover);
  }

  li[aria-selected='true'] {
    background: var(--accent-soft);
    color: var(--accent);
    outline: 1px solid transparent;
  }

  .words {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    column-gap: 1rem;
  }

  li:not([aria-selected='true']) .words {
    padding-right: calc(13px + 0.5rem);
  }
</style>
