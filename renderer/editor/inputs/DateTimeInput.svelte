<script lang="ts">
  import { untrack } from 'svelte'
  import type { HTMLInputAttributes } from 'svelte/elements'

  interface Props extends Omit<HTMLInputAttributes, 'value'> {
    value: string | undefined
    label: string
    zone?: string
  }

  let { value = $bindable(), label, zone, ...rest }: Props = $props()

  /** An instant is shown on the clock of the schedule's zone, which is how an edit to it will be read. */
  function wallClock(text: string): string {
    if (!/:.*(?:Z|[+-]\d\d:?\d\d)$/.test(text)) return text
    const timeZone =
      Intl.supportedValuesOf('timeZone').find((name) => name === zone) ?? (zone === 'UTC' ? zone : undefined)
    return new Date(text).toLocaleString('sv-SE', { timeZone })
  }

  const first = untrack(() => wallClock(value ?? ''))
  let date = $state(first.slice(0, 10))
  let time = $state(first.slice(11, 16))

  /** A time with no date is passed on, to be refused and not dropped. */
  function write(): void {
    value = [date, time].filter(Boolean).join('T') || undefined
  }
</script>

<div class={['date-time', { muted: !value }]}>
  <input type="date" max="9999-12-31" {...rest} bind:value={() => date, (text) => ((date = text), write())} />
  <input type="time" aria-label="Time of “{label}”" bind:value={() => time, (text) => ((time = text), write())} />
</div>

<style>
  .date-time {
    display: flex;
    flex-wrap: wrap;
    gap: 0.375rem;
  }

  input {
    flex: auto;
    width: auto;
  }
</style>
