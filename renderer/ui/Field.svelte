<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    hint?: string
    error?: string
    /** Puts the label and hint at the left and the control at the right, as in Settings. */
    inline?: boolean
    /** Spread its argument on the control, which ties it to the label, hint and error. */
    children: Snippet<[{ id: string; 'aria-describedby'?: string; 'aria-invalid'?: true }]>
  }

  let { label, hint, error, inline, children }: Props = $props()
  const id = $props.id()
  const describedBy = $derived([error && `${id}-error`, hint && `${id}-hint`].filter(Boolean).join(' ') || undefined)
</script>

<div class={['field', { inline, hinted: hint }]}>
  <label for={id}>{label}</label>
  <div class="control">
    {@render children({ id, 'aria-describedby': describedBy, 'aria-invalid': error ? true : undefined })}
  </div>
  {#if hint}<p id="{id}-hint" class="hint muted small">{hint}</p>{/if}
  {#if error}<p id="{id}-error" class="error small" role="alert"><CircleAlert size={14} />{error}</p>{/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.3125rem;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  label {
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .error {
    display: flex;
    grid-column: 1 / -1;
    gap: 0.3125rem;
    color: var(--danger);
  }

  .error :global(svg) {
    margin-top: 0.125rem;
  }

  @media (width > 30rem) {
    .inline {
      grid-template-columns: minmax(0, 1fr) auto;
      align-items: center;
      gap: 0 1.5rem;
    }

    .inline label {
      font-size: inherit;
    }

    .inline .control {
      grid-area: 1 / 2;
    }

    .inline.hinted .control {
      grid-row-end: span 2;
    }
  }
</style>
