<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { tick, untrack } from 'svelte'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import Button from '../../ui/Button.svelte'
  import PathInput from '../../ui/PathInput.svelte'

  interface Props extends Omit<HTMLInputAttributes, 'value'> {
    value: string[] | undefined
    label: string
  }

  let { value = $bindable(), label, id, ...rest }: Props = $props()
  let rows = $state(untrack(() => (value?.length ? value : ['']).map((path) => ({ path }))))
  let list = $state<HTMLElement>()

  function write(): void {
    const paths = rows.map(({ path }) => path).filter((path) => path.trim())
    value = paths.length > 0 ? paths : undefined
  }

  async function change(edited: typeof rows): Promise<void> {
    rows = edited
    write()
    await tick()
    list?.querySelector<HTMLElement>('li:last-child input')?.focus()
  }
</script>

<ul bind:this={list}>
  {#each rows as row, index (row)}
    <li class="row">
      <PathInput
        {...rest}
        {...index === 0 ? { id } : { 'aria-label': `${label}, ${index + 1}` }}
        bind:value={() => row.path, (path) => ((row.path = path ?? ''), write())}
      />
      {#if rows.length > 1}
        <Button
          variant="ghost"
          icon={X}
          label="Remove {row.path || 'this folder'}"
          onclick={() => change(rows.toSpliced(index, 1))}
        />
      {/if}
      {#if index === rows.length - 1}
        <Button
          variant="ghost"
          icon={Plus}
          label="Add another folder"
          onclick={() => change([...rows, { path: '' }])}
        />
      {/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    gap: 0.375rem;
  }

  li {
    gap: 0.25rem;
  }
</style>
