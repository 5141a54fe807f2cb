<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import type { ActionOf } from '../../shared/action'
  import Button from '../ui/Button.svelte'
  import Dialog from '../ui/Dialog.svelte'
  import Field from '../ui/Field.svelte'
  import Menu from '../ui/Menu.svelte'
  import Notice from '../ui/Notice.svelte'
  import PathInput from '../ui/PathInput.svelte'
  import { getForm } from './form.svelte'
  import { TEMPLATES, type Template } from './templates'

  let { label }: { label: string } = $props()

  const form = getForm()
  let template = $state.raw<Template>()
  let source = $state<string>()
  let destination = $state<string>()
  let wasTried = $state(false)

  function open(chosen: Template): void {
    source = form.get<string[]>('action.sources')?.[0] ?? '~/Documents'
    destination = form.get<string>('action.destination') ?? ''
    ;[template, wasTried] = [chosen, false]
  }

  function apply(): void {
    wasTried = true
    if (!template || !source?.trim() || !destination?.trim()) return
    const action = template.action(source.trim(), destination.trim())
    const { name } = template
    const folders = [...new Set([...(form.job.conditions?.folders ?? []), destination.trim()])]
    template = undefined
    form.setKind('script')
    const before = form.job.action as ActionOf<'script'>
    form.set('action', { ...before, ...action, ...(action.env && { env: { ...action.env, ...before.env } }) })
    form.set('conditions.folders', folders)
    if (!form.job.name) form.set('name', `Backup with ${name}`)
    form.revision++
  }

  const missing = (path: string | undefined) => (wasTried && !path?.trim() ? 'Choose a folder.' : undefined)
</script>

<Menu size="small" variant="ghost" items={TEMPLATES.map((each) => ({ label: `${each.name}…`, run: () => open(each) }))}>
  {label}<ChevronDown size={13} />
</Menu>

{#if template}
  <Dialog
    title="Back up with {template.name}"
    description={template.about}
    size="small"
    onclose={() => (template = undefined)}
    onsubmit={apply}
  >
    <Field label="Folder to back up" error={missing(source)}>
      {#snippet children(control)}<PathInput {...control} data-autofocus bind:value={source} />{/snippet}
    </Field>
    <Field
      label={template.destinationLabel}
      hint="Runs wait while this drive or folder is absent."
      error={missing(destination)}
    >
      {#snippet children(control)}<PathInput {...control} bind:value={destination} />{/snippet}
    </Field>
    {#if form.get('action.command')}<Notice tone="warning">This replaces the command that you have.</Notice>{/if}
    {#snippet footer()}
      <Button onclick={() => (template = undefined)}>Cancel</Button>
      <Button variant="primary" type="submit">Write the command</Button>
    {/snippet}
  </Dialog>
{/if}
