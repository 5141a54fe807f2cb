<!-- Rows of the table of options, each with the control for its type. `of` names a group, or lists paths. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte'
  import { say } from '../../shared/messages/say'
  import type { OptionGroup } from '../../shared/options/job'
  import type { OptionType } from '../../shared/options/option'
  import { optionAt, optionsIn, type PlacedOption } from '../../shared/options/options'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'

  type Control = Partial<ComponentProps<typeof Option>>

  interface Props extends Control {
    of: OptionGroup | string[]
    /** By path: what differs for one row, or `false` where it is not offered. */
    own?: Record<string, Control | false | undefined>
  }

  let { of, own = {}, ...overrides }: Props = $props()

  /** Lists of durations and variables have components of their own. */
  const CONTROLS: Record<OptionType, Control> = {
    switch: { type: 'switch' },
    choice: {},
    number: { type: 'number' },
    numbers: { type: 'numbers' },
    duration: { type: 'duration' },
    durations: {},
    word: { type: 'word' },
    words: { type: 'words' },
    names: { type: 'lines' },
    secret: { type: 'secret', wide: true },
    text: { type: 'paragraph' },
    command: { type: 'paragraph', mono: true, wide: true },
    input: { type: 'paragraph', mono: true },
    values: { type: 'lines', mono: true },
    variables: {},
    file: { type: 'file' },
    folder: { type: 'folder' },
    folders: { type: 'folders', wide: true },
  }

  const form = getForm()
  const rows = $derived(
    typeof of === 'string' ? optionsIn(of) : of.flatMap((path) => optionAt(form.job.action.kind, path) ?? []),
  )

  function choicesOf({ path, choices, isChoiceOffered }: PlacedOption): Control['options'] {
    if (!choices) return undefined
    return Object.entries(choices)
      .filter(([value]) => value === form.get(path) || (isChoiceOffered?.(value, form.job) ?? true))
      .map(([value, label]) => ({ value, label: say(label) }))
  }
</script>

{#each rows as row (row.path)}
  {const { path, type, label, fallback, placeholder, hint, missing, isOffered } = $derived(row)}
  {#if form.get(path) !== undefined || (own[path] !== false && (isOffered?.(form.job) ?? true))}
    <Option
      {...CONTROLS[type]}
      {path}
      {fallback}
      label={say(label)}
      options={choicesOf(row)}
      placeholder={placeholder && say(placeholder)}
      hint={hint && say(hint)}
      missing={missing && say(missing)}
      {...overrides}
      {...own[path] || {}}
    />
  {/if}
{/each}
