<script lang="ts">
  import { steppedIndex } from '../lib/keys'
  import { now } from '../lib/now'
  import { percentOf, type Mark, type Span } from './marks'

  interface Props {
    label: string
    marks: Mark[]
    span: Span
    selectedKey: string | undefined
    onselect: (mark: Mark) => void
  }

  let { label, marks, span, selectedKey, onselect }: Props = $props()
  const id = $props.id()
  const index = $derived(marks.findIndex((mark) => mark.key === selectedKey))

  /** Marks are a few pixels wide, so a click anywhere in the lane takes the nearest, and of two the shorter. */
  function selectNearest(ms: number): void {
    const distance = ({ from, until }: Mark): number => Math.max(from - ms, ms - until, 0) + (until - from) / 1000
    const [nearest] = marks.toSorted((a, b) => distance(a) - distance(b))
    if (nearest) onselect(nearest)
  }

  function onclick(event: MouseEvent & { currentTarget: HTMLElement }): void {
    const { left, width } = event.currentTarget.getBoundingClientRect()
    selectNearest(span.from + ((event.clientX - left) / width) * (span.until - span.from))
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const target = steppedIndex(event.key, index, marks.length)
    if (target === undefined) return
    event.preventDefault()
    if (event.key === 'ArrowUp' || event.key === 'ArrowDown') {
      const lanes = [...document.querySelectorAll<HTMLElement>('[data-lane][role]')]
      lanes[lanes.indexOf(event.currentTarget) + (event.key === 'ArrowUp' ? -1 : 1)]?.focus()
    } else if (index < 0 && event.key.startsWith('Arrow')) selectNearest(now())
    else if (marks[target]) onselect(marks[target])
  }
</script>

{#if marks.length}
  <div
    class="lane"
    data-lane
    role="listbox"
    tabindex="0"
    aria-label={label}
    aria-orientation="horizontal"
    aria-activedescendant={index < 0 ? undefined : `${id}-${index}`}
    {onclick}
    {onkeydown}
  >
    {#each marks as mark, position (position)}
      <span
        id="{id}-{position}"
        class="place"
        role="option"
        aria-selected={position === index}
        title={mark.title}
        style:left="{percentOf(mark.from, span)}%"
        style:width="{percentOf(mark.until, span) - percentOf(mark.from, span)}%"
      >
        <span class={mark.classes}></span>
      </span>
    {/each}
  </div>
{/if}

<style>
  .lane {
    position: relative;
    height: 100%;
    border-radius: var(--radius-sm);
    outline-offset: -2px;
    cursor: pointer;
  }

  .place {
    position: absolute;
    top: 50%;
    display: grid;
    min-width: 6px;
    border-radius: 2px;
    translate: -2px -50%;
  }

  .place:has(:global(:is(.tone-danger, .tone-warning))) {
    z-index: 1;
  }

  .place[aria-selected='true'] {
    z-index: 1;
    outline: 2px solid var(--text);
    outline-offset: 2px;
  }
</style>
