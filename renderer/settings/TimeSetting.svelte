<!-- A time changes with each key, so it is saved only when the user leaves it, leaves the view or presses Enter. -->
<script lang="ts">
  import { onDestroy } from 'svelte'
  import TimeInput from '../editor/inputs/TimeInput.svelte'
  import Field from '../ui/Field.svelte'

  interface Props {
    label: string
    hint?: string
    error?: string
    time: string
    onchange: (time: string) => void
  }

  let { time, onchange, ...field }: Props = $props()

  /** Kept apart from the stored time, which may arrive again at any moment. It is empty while half typed. */
  let typed = $state<string>()
  /** The same, for the moment when the field goes, in which state reads as it was before. */
  let unsaved: string | undefined

  function type(entered: string = ''): void {
    typed = unsaved = entered
  }

  function commit(): void {
    if (unsaved) onchange(unsaved)
    unsaved = undefined
  }

  function onblur(): void {
    commit()
    // The user may come back from another window to finish a half-typed time.
    if (typed || document.hasFocus()) typed = undefined
  }

  onDestroy(commit)
</script>

<svelte:window onbeforeunload={commit} />

<Field inline {...field}>
  {#snippet children(control)}
    <TimeInput
      {...control}
      bind:value={() => typed ?? time, type}
      {onblur}
      onkeydown={(event) => event.key === 'Enter' && commit()}
    />
  {/snippet}
</Field>
