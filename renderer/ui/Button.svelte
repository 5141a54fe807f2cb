<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import LoaderCircle from '@lucide/svelte/icons/loader-circle'
  import type { HTMLButtonAttributes } from 'svelte/elements'

  interface Props extends HTMLButtonAttributes {
    variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
    size?: 'small' | 'medium'
    icon?: LucideIcon
    /** The name and tooltip of a button that shows only its icon. */
    label?: string
    busy?: boolean
  }

  let { variant = 'secondary', size = 'medium', icon: Icon, label, busy, children, ...rest }: Props = $props()
  const iconSize = $derived(size === 'small' ? 14 : 15)
</script>

<button
  type="button"
  aria-label={label}
  title={label}
  {...rest}
  disabled={rest.disabled || busy}
  class={['button', variant, size, !children && 'square', rest.class]}
>
  {#if busy}<LoaderCircle size={iconSize} class="spin" />{:else if Icon}<Icon size={iconSize} />{/if}
  {@render children?.()}
</button>

<style>
  .button {
    --height: var(--control-height);
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 0.375rem;
    height: var(--height);
    padding: 0 0.75rem;
    border: 1px solid transparent;
    border-radius: var(--radius);
    font-weight: 500;
    white-space: nowrap;
    transition: filter var(--quick);
  }

  .small {
    --height: 1.6875rem;
    padding: 0 0.5625rem;
  }

  .square {
    width: var(--height);
    padding: 0;
  }

  .primary,
  .danger {
    background: var(--accent-solid);
    color: var(--on-accent);
    box-shadow: var(--shadow-sm);
  }

  .danger {
    background: var(--danger-solid);
  }

  :is(.primary, .danger):hover:enabled {
    filter: brightness(0.93);
  }

  .secondary {
    border-color: var(--line-strong);
    background: var(--raised);
    color: var(--text);
    box-shadow: var(--shadow-sm);
  }

  .ghost {
    color: var(--text-muted);
  }

  :is(.secondary, .ghost):is(:hover:enabled, [data-state='open']) {
    background-image: linear-gradient(var(--hover), var(--hover));
    color: var(--text);
  }
</style>
