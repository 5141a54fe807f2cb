<script lang="ts">
  import { Switch } from 'bits-ui'

  type Props = Omit<Switch.RootProps, 'child' | 'children'> & {
    /** Shown beside it. Without one, give an `aria-label` or put it in a Field. */
    label?: string
  }

  let { checked = $bindable(), label, ...rest }: Props = $props()
</script>

{#snippet control()}
  <Switch.Root {...rest} bind:checked={() => checked ?? false, (on) => (checked = on)} class="switch" />
{/snippet}

{#if label}<label class="row">{@render control()}{label}</label>{:else}{@render control()}{/if}

<style>
  label {
    width: fit-content;
    cursor: pointer;
  }

  :global(.switch) {
    display: flex;
    flex: none;
    width: 1.875rem;
    height: 1.125rem;
    padding: 0.125rem;
    border-radius: 1rem;
    background: var(--faint);
    transition: background var(--quick);
  }

  :global(.switch::before) {
    content: '';
    width: 0.875rem;
    height: 0.875rem;
    border-radius: 50%;
    background: #fff;
    forced-color-adjust: none;
    box-shadow: 0 1px 2px #0004;
    transition: translate var(--quick);
  }

  :global(.switch[data-state='checked']) {
    background: var(--accent-solid);
  }

  :global(.switch[data-state='checked']::before) {
    translate: 0.75rem;
  }
</style>
