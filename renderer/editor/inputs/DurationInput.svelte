<script lang="ts">
  import { untrack } from 'svelte'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { DAY_MS, durationMs, durationText, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../../shared/duration'
  import Select from '../../ui/Select.svelte'

  interface Props extends Omit<HTMLInputAttributes, 'value'> {
    value: string | undefined
    label: string
    /** What applies while it is empty. */
    fallback?: string
  }

  let { value = $bindable(), label, fallback, placeholder, ...rest }: Props = $props()

  const UNITS = [
    { value: SECOND_MS, label: 'seconds' },
    { value: MINUTE_MS, label: 'minutes' },
    { value: HOUR_MS, label: 'hours' },
    { value: DAY_MS, label: 'days' },
  ]

  const firstMs = untrack(() => durationMs(value ?? fallback ?? ''))
  const firstUnitMs = (firstMs && UNITS.findLast((unit) => firstMs % unit.value === 0)?.value) || MINUTE_MS
  let unitMs = $state(firstUnitMs)
  let amount = $state(
    untrack(() => (value === undefined ? '' : Number.isNaN(firstMs) ? value : String(firstMs / firstUnitMs))),
  )

  /** Anything but a number goes on as typed: "1h30m" is a duration too, and the rest is refused by name. */
  function write(): void {
    const text = amount.trim()
    value = /^\d*[.,]?\d+$/.test(text) ? durationText(Number(text.replace(',', '.')) * unitMs) : text || undefined
  }
</script>

<div class="duration">
  <input
    inputmode="decimal"
    autocomplete="off"
    placeholder={fallback ? String(+(durationMs(fallback) / unitMs).toFixed(2)) : placeholder}
    {...rest}
    bind:value={() => amount, (text) => ((amount = text), write())}
  />
  <Select aria-label="Unit of “{label}”" options={UNITS} bind:value={() => unitMs, (ms) => ((unitMs = ms), write())} />
</div>

<style>
  .duration {
    display: grid;
    grid-template-columns: minmax(3.5rem, 1fr) 6.5rem;
    gap: 0.375rem;
  }
</style>
