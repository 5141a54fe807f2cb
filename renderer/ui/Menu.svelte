<script lang="ts" module>
  import type { LucideIcon } from '@lucide/svelte'

  export interface MenuItem {
    label: string
    icon?: LucideIcon
    danger?: boolean
    /** Draws a line above it. */
    separated?: boolean
    run: () => unknown
  }
</script>

<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import { DropdownMenu } from 'bits-ui'
  import type { ComponentProps } from 'svelte'
  import Button from './Button.svelte'

  /** The other props go to the button that opens it. */
  let { items, ...button }: ComponentProps<typeof Button> & { items: (MenuItem | false | undefined)[] } = $props()

  let chosen: MenuItem | undefined

  // Focus is back on the button before the item runs, so a dialog that it opens returns focus there.
  function runChosen(): void {
    const item = chosen
    chosen = undefined
    if (item) setTimeout(item.run)
  }
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger>
    {#snippet child({ props })}
      <Button icon={button.children ? undefined : Ellipsis} {...button} {...props} />
    {/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="menu"
      align="end"
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
      onCloseAutoFocus={runChosen}
    >
      {#each items.filter((item) => !!item) as item (item.label)}
        {#if item.separated}<DropdownMenu.Separator class="menu-line" />{/if}
        <DropdownMenu.Item class={['menu-item', item.danger && 'menu-danger']} onSelect={() => (chosen = item)}>
          {#if item.icon}<item.icon size={15} />{/if}{item.label}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  :global {
    .menu {
      z-index: 20;
      min-width: 11rem;
      max-height: var(--bits-dropdown-menu-content-available-height);
      padding: 0.25rem;
      overflow-y: auto;
      border-radius: 10px;
      outline: none;
      background: var(--raised);
      box-shadow: var(--shadow-lg);
    }

    .menu-item {
      display: flex;
      align-items: center;
      gap: 0.5625rem;
      min-height: 1.875rem;
      padding: 0 0.625rem;
      border-radius: 6px;
      outline: none;
      cursor: pointer;
    }

    .menu-item svg {
      opacity: 0.7;
    }

    .menu-danger {
      color: var(--danger);
    }

    .menu-item:is([data-highlighted], [data-selected]) {
      --text-muted: var(--on-accent);
      background: var(--accent-solid);
      color: var(--on-accent);
    }

    .menu-line {
      height: 1px;
      margin: 0.25rem -0.25rem;
      background: var(--line);
    }
  }
</style>
