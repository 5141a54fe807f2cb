<script lang="ts" generics="Value extends string">
  import type { LucideIcon } from '@lucide/svelte'
  import { RadioGroup } from 'bits-ui'

  interface Props {
    label: string
    value: Value
    options: readonly { value: Value; label: string; icon?: LucideIcon }[]
  }

  let { label, value = $bindable(), options }: Props = $props()
</script>

<RadioGroup.Root
  bind:value={() => value, (chosen) => (value = chosen as Value)}
  orientation="horizontal"
  aria-label={label}
  class="segmented"
>
  {#each options as option (option.value)}
    <RadioGroup.Item value={option.value} type="button">
      {#if option.icon}<option.icon size={14} />{/if}{option.label}
    </RadioGroup.Item>
  {/each}
</RadioGroup.Root>

<style>
  :global {
    .segmented {
      display: flex;
      flex-wrap: wrap;
      width: fit-content;
      padding: 2px;
      border-radius: calc(var(--radius) + 1px);
      background: var(--hover);
      box-shadow: inset 0 0 0 1px var(--hover);
    }

    .segmented button {
      display: flex;
      align-items: center;
      gap: 0.375rem;
      height: calc(var(--control-height) - 4px);
      padding: 0 clamp(0.4375rem, 2vw, 0.6875rem);
      border-radius: calc(var(--radius) - 1px);
      color: var(--text-muted);
      font-weight: 500;
      white-space: nowrap;
    }

    .segmented button:hover {
      color: var(--text);
    }

    .segmented button[data-state='checked'] {
      background: light-dark(#fff, #35353c);
      color: var(--text);
      box-shadow:
        0 0 0 1px var(--line),
        var(--shadow-sm);
    }
  }
</style>
