<!-- One value of the job, named by its path, with its label, its control and its error. -->
<script lang="ts">
  import Field from '../ui/Field.svelte'
  import PathInput from '../ui/PathInput.svelte'
  import Select from '../ui/Select.svelte'
  import Switch from '../ui/Switch.svelte'
  import { getForm } from './form.svelte'
  import DateTimeInput from './inputs/DateTimeInput.svelte'
  import DurationInput from './inputs/DurationInput.svelte'
  import PathList from './inputs/PathList.svelte'
  import SecretInput from './inputs/SecretInput.svelte'
  import TextInput, { type TextFormat } from './inputs/TextInput.svelte'
  import TimeInput from './inputs/TimeInput.svelte'
  import { addToSummary } from './summary.svelte'
  import { t } from '../../shared/messages/say'

  interface Props {
    path: string
    label: string
    type?: TextFormat | 'duration' | 'date' | 'time' | 'file' | 'folder' | 'folders' | 'switch' | 'secret'
    /** Makes it a choice among these. */
    options?: readonly { value: string | undefined; label: string }[]
    /** What applies while the job does not say. */
    fallback?: string | number | true
    /** What an emptied field is saved as, where the job cannot do without the value. */
    empty?: '' | []
    /** The error to show when it is refused for being empty. */
    missing?: string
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
    missing,
    placeholder,
    hint,
    mono,
    wide,
    suggestions,
    autofocus,
  }: Props = $props()

  const form = getForm()
  const read = () => form.get<never>(path)
  const write = (value: unknown): void => form.set(path, value ?? empty)
  const shown = $derived({ placeholder: placeholder ?? fallback?.toString(), class: { mono } })
  const whenEmpty = $derived(missing ?? (type === 'date' ? t('Choose a date.') : undefined))
  const error = $derived(form.errorAt(path) && ((!read() && whenEmpty) || form.errorAt(path)))

  /** The words after a comma lead on to the value, as in "Random delay, up to". */
  const shortLabel = $derived(label.replace(/[,，].*/, ''))
  addToSummary(() => (read() === null || [read() ?? fallback === true].flat().some(Boolean)) && shortLabel)
</script>

<div class={['option', { wide }]}>
  {#if type === 'switch'}
    <Switch {label} bind:checked={() => read() ?? fallback === true, (on) => write(on || (fallback && false))} />
    {#if hint}<p class="hint muted small">{hint}</p>{/if}
  {:else}
    <Field {label} {hint} {error}>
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
        {:else if type === 'secret'}
          <SecretInput {...control} {placeholder} bind:value={read, (value) => form.set(path, value)} />
        {:else if type === 'time'}
          <TimeInput {...control} bind:value={read, write} />
        {:else if type === 'file' || type === 'folder'}
          <PathInput {...control} {...shown} kind={type} bind:value={read, (path) => write(path || undefined)} />
        {:else if type === 'folders'}
          <PathList {...control} {...shown} {label} wrongAt={form.wrongItemAt(path)} bind:value={read, write} />
        {:else}
          <TextInput
            {...control}
            {...shown}
            format={type}
            {suggestions}
            spellcheck={type === 'paragraph' && !mono}
            data-autofocus={autofocus}
            bind:value={read, write}
          />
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

  .hint {
    margin-left: 2.375rem;
  }
</style>
