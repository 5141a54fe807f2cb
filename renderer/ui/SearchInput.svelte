<script lang="ts">
  import Search from '@lucide/svelte/icons/search'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { LIMITS } from '../../shared/limits'

  let { value = $bindable(), label, ...rest }: HTMLInputAttributes & { value: string; label: string } = $props()
</script>

<span class="search">
  <Search size={14} />
  <input
    type="search"
    aria-label={label}
    placeholder={label}
    maxlength={LIMITS.nameLength}
    spellcheck="false"
    {...rest}
    bind:value
  />
</span>

<style>
  .search {
    position: relative;
    display: grid;
    flex: 1 1 9rem;
    align-items: center;
    max-width: 20rem;
  }

  .search :global(svg) {
    position: absolute;
    left: 0.625rem;
    color: var(--faint);
  }

  input {
    padding-left: 1.875rem;
  }
</style>
