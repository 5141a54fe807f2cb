<!-- The circle beside a reminder. It is empty until the reminder is done. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check'

  let { label, isDone = false, onclick }: { label: string; isDone?: boolean; onclick: () => void } = $props()
</script>

<button type="button" role="checkbox" aria-checked={isDone} aria-label={label} {onclick}>
  <span><Check size={12} strokeWidth={3} /></span>
</button>

<style>
  button {
    position: relative;
    z-index: 1;
    display: grid;
    flex: none;
    place-items: center;
    width: 1.75rem;
    height: 1.75rem;
    margin-block: -0.125rem;
    border-radius: 50%;
  }

  span {
    display: grid;
    place-items: center;
    width: 1.125rem;
    height: 1.125rem;
    border: 1.5px solid var(--faint);
    border-radius: 50%;
    color: transparent;
    transition: all var(--quick);
  }

  button:hover span {
    border-color: var(--accent);
    color: var(--accent);
  }

  button[aria-checked='true'] span {
    border-color: var(--accent-solid);
    background: var(--accent-solid);
    color: var(--on-accent);
  }
</style>
