<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title, about, action, children }: { title: string; about?: string; action?: Snippet; children: Snippet } =
    $props()
</script>

<section aria-label={title}>
  <div class="head row">
    <div class="grow">
      <h2>{title}</h2>
      {#if about}<p class="muted small">{about}</p>{/if}
    </div>
    {@render action?.()}
  </div>
  <div class="lines card">{@render children()}</div>
</section>

<style>
  .head {
    gap: 1rem;
    margin-bottom: 0.5rem;
  }

  .lines {
    padding-inline: 1rem;
    background: var(--sunken);
  }

  .lines > :global(*) {
    align-content: center;
    min-height: 3.25rem;
    padding-block: 0.625rem;
  }

  .lines > :global(* + *) {
    border-top: 1px solid var(--line);
  }
</style>
