<script lang="ts">
  import type { Snippet } from 'svelte'
  import type { Problem } from '../../shared/problem'
  import Trouble from '../shell/Trouble.svelte'

  /** A picture of the load, and beside it the slots of the part that is selected. */
  let { busy, problem, children, side }: { busy: boolean; problem?: Problem; children: Snippet; side: Snippet } =
    $props()
</script>

<Trouble {problem} />
<div class="split" aria-busy={busy}>
  <div class="picture">{@render children()}</div>
  {@render side()}
</div>

<style>
  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 1.5rem 4.5cqw;
  }

  @container page (width > 36rem) {
    .split {
      grid-template-columns: minmax(0, 8fr) minmax(0, 7fr);
    }

    .picture {
      position: sticky;
      top: 1rem;
    }
  }
</style>
