<script lang="ts" generics="Value extends string | number">
  interface Props {
    label: string
    value: Value[]
    options: readonly { value: Value; label: string; name?: string }[]
    /** Lays them out in a grid this wide. */
    columns?: number
    error?: string
  }

  let { label, value = $bindable(), options, columns, error }: Props = $props()

  function toggle(chosen: Value): void {
    value = options.map((option) => option.value).filter((each) => value.includes(each) !== (each === chosen))
  }
</script>

<fieldset>
  <legend class="small">{label}</legend>
  <div class={columns ? 'grid' : 'row wrap'} style:--columns={columns}>
    {#each options as option (option.value)}
      <button
        type="button"
        aria-pressed={value.includes(option.value)}
        aria-label={option.name}
        onclick={() => toggle(option.value)}
      >
        <span class="truncate">{option.label}</span>
      </button>
    {/each}
  </div>
  {#if error}<p class="error small" role="alert" tabindex="-1" data-invalid="field">{error}</p>{/if}
</fieldset>

<style>
  legend {
    margin-bottom: 0.3125rem;
    font-weight: 500;
  }

  .row,
  .grid {
    gap: 0.25rem;
  }

  .grid {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
  }

  button {
    display: flex;
    align-items: center;
    justify-content: center;
    max-width: 100%;
    height: 1.875rem;
    border-radius: var(--radius);
    background: var(--hover);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
    transition: background var(--quick);
  }

  .row button {
    padding-inline: 0.75rem;
  }

  button:hover {
    background: var(--pressed);
  }

  button[aria-pressed='true'] {
    background: var(--accent-solid);
    color: var(--on-accent);
    font-weight: 600;
  }

  @media (forced-colors: active) {
    button[aria-pressed='true'] {
      border: 2px solid;
    }
  }

  .error {
    margin-top: 0.3125rem;
    color: var(--danger);
  }
</style>
