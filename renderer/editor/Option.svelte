<!-- One value of the job, named by its path, with its label, its control and its error. -->
<script lang="ts" module>
  const list = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined)
  const words = (text: string): string[] => text.split(',').flatMap((item) => item.trim() || [])
  /** What is no number goes on as text, to be refused by name. */
  const number = (text: string): unknown => (Number.isFinite(Number(text)) ? Number(text) : text)

  /** How each kind of typed text becomes a value. */
  const READERS = {
    text: (text: string) => text || undefined,
    paragraph: (text: string) => text || undefined,
    number: (text: string) => (text.trim() ? number(text) : undefined),
    numbers: (text: string) => list(text.split(/[\s,]+/).filter(Boolean))?.map(number),
    words: (text: string) => list(words(text)),
    lines: (text: string) => list(text.split('\n').filter((line) => line.trim())),
  }
</script>

<script lang="ts">
  import { untrack } from 'svelte'
  import Field from '../ui/Field.svelte'
  import PathInput from '../ui/PathInput.svelte'
  import Select from '../ui/Select.svelte'
  import Switch from '../ui/Switch.svelte'
  import { getForm } from './form.svelte'
  import DateTimeInput from './inputs/DateTimeInput.svelte'
  import DurationInput from './inputs/DurationInput.svelte'
  import PathList from './inputs/PathList.svelte'

  interface Props {
    path: string
    label: string
    type?: keyof typeof READERS | 'duration' | 'date' | 'time' | 'file' | 'folder' | 'folders' | 'switch'
    /** Makes it a choice among these. */
    options?: readonly { value: string | undefined; label: string }[]
    /** What applies while the job does not say. */
    fallback?: string | number
    /** An emptied field is saved as this, so that the refusal says what is missing. */
    empty?: '' | []
    placeholder?: string
    hint?: string
    mono?: boolean
    /** Takes both columns. */
    wide?: boolean
    suggestions?: readonly string[]
    autofocus?: boolean
  }

  let {
    path,
    label,
    type = 'text',
    options,
    fallback,
    empty,
    placeholder,
    hint,
    mono,
    wide,
    suggestions,
    autofocus,
  }: Props = $props()

  const form = getForm()
  const id = $props.id()
  const read = () => form.get<never>(path)
  const write = (value: unknown): void => form.set(path, value === undefined || value === '' ? empty : value)
  const shown = $derived({ placeholder: placeholder ?? fallback?.toString(), class: { mono } })

  // The text is the input's own: "1, " would lose its comma on the way through a list.
  let text = $state(untrack(() => [read() ?? []].flat().join(type === 'lines' ? '\n' : ', ')))

  function onText(typed: string): void {
    text = typed
    write(READERS[type as keyof typeof READERS](typed))
  }
</script>

<div class={['option', { wide }]}>
  {#if type === 'switch'}
    <Switch {label} bind:checked={read, (on) => write(on || undefined)} />
  {:else}
    <Field {label} {hint} error={form.errorAt(path)}>
      {#snippet children(control)}
        {#if options}
          <Select
            {...control}
            {options}
            bind:value={() => read() ?? (fallback as string), (value) => write(value === fallback ? undefined : value)}
          />
        {:else if type === 'duration'}
          <DurationInput {...control} {label} {placeholder} fallback={fallback as string} bind:value={read, write} />
        {:else if type === 'date'}
          <DateTimeInput {...control} {label} zone={form.get('schedule.timeZone')} bind:value={read, write} />
        {:else if type === 'time'}
          <input
            {...control}
            type="time"
            bind:value={
              () =>
                form
                  .get<string>(path)
                  ?.replace(/^(\d):/, '0$1:')
                  .replace('24:00', '00:00') ?? '',
              write
            }
          />
        {:else if type === 'file' || type === 'folder'}
          <PathInput {...control} {...shown} kind={type} bind:value={() => read() ?? '', write} />
        {:else if type === 'folders'}
          <PathList {...control} {...shown} {label} bind:value={read, write} />
        {:else if type === 'paragraph' || type === 'lines'}
          <textarea {...control} {...shown} spellcheck={!mono} bind:value={() => text, onText}></textarea>
        {:else}
          <input
            {...control}
            {...shown}
            autocomplete="off"
            spellcheck="false"
            inputmode={type === 'number' ? 'decimal' : undefined}
            list={suggestions && id}
            data-autofocus={autofocus}
            bind:value={() => text, onText}
          />
          {#if suggestions}
            <datalist {id}>
              {#each suggestions as value (value)}<option {value}></option>{/each}
            </datalist>
          {/if}
        {/if}
      {/snippet}
    </Field>
  {/if}
</div>

<style>
  .option {
    min-width: 0;
  }

  .wide {
    grid-column: 1 / -1;
  }

  textarea {
    max-height: 14rem;
    field-sizing: content;
    resize: none;
  }
</style>
