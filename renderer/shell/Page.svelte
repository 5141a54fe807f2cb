<script lang="ts">
  import type { Snippet } from 'svelte'
  import type { Problem } from '../../shared/problem'
  import Trouble from './Trouble.svelte'

  interface Props {
    title: string
    subtitle?: string
    width?: 'narrow' | 'medium' | 'full'
    /** True until what the page is for has arrived. */
    busy?: boolean
    problem?: Problem
    actions?: Snippet
    children: Snippet
  }

  let { title, subtitle, width = 'medium', busy, problem, actions, children }: Props = $props()
</script>

<svelte:head><title>{title} · Tickwheel</title></svelte:head>

<div class="page {width}" aria-busy={busy ?? false}>
  <header class="row wrap">
    <div class="title">
      <h1>{title}</h1>
      {#if subtitle}<span class="muted">{subtitle}</span>{/if}
    </div>
    {@render actions?.()}
  </header>
  <Trouble {problem} />
  {@render children()}
</div>

<style>
  .page {
    container: page / inline-size;
    display: flex;
    flex-direction: column;
    gap: 1.125rem;
    margin-inline: auto;
    padding: clamp(1rem, 4vh, 2rem) clamp(1.25rem, 3.5vw, 2.5rem) 4.5rem;
  }

  .page:not(.full) {
    max-width: 68rem;
  }

  .narrow > :global(*) {
    max-width: 46rem;
  }

  .title {
    display: flex;
    flex: 1 1 auto;
    align-items: baseline;
    gap: 0.75rem;
  }

  h1 {
    font-size: var(--text-xl);
    font-weight: 680;
    letter-spacing: -0.025em;
  }
</style>
