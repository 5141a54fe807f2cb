<script lang="ts" generics="Value extends string | number | null | undefined">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import type { HTMLSelectAttributes } from 'svelte/elements'

  interface Props extends HTMLSelectAttributes {
    value: Value
    options: readonly { value: Value; label: string }[]
  }

  let { value = $bindable(), options, ...rest }: Props = $props()

  // Bound as text, so that `undefined` can be a choice like any other.
  const index = $derived(options.findIndex((option) => option.value === value))
</script>

<span class="select">
  <select
    {...rest}
    bind:value={
      () => (index < 0 ? null : String(value ?? '')),
      (chosen) => (value = options.find((option) => String(option.value ?? '') === chosen)?.value as Value)
    }
  >
    {#each options as option (option.value)}
      <option value={String(option.value ?? '')}>{option.label}</option>
    {/each}
  </select>
  <ChevronDown size={14} />
</span>

<style>
  .select {
    position: relative;
    display: grid;
    align-items: center;
    min-width: 0;
  }

  select {
    padding-right: 1.75rem;
    appearance: none;
    background: var(--raised);
    box-shadow: var(--shadow-sm);
    text-overflow: ellipsis;
    cursor: pointer;
  }

  .select :global(svg) {
    position: absolute;
    right: 0.5rem;
    color: var(--text-muted);
    pointer-events: none;
  }
</style>
