<script lang="ts">
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'
  import TemplateMenu from './TemplateMenu.svelte'
  import TestRun from './TestRun.svelte'

  let { secretsOf }: { secretsOf?: string } = $props()

  const form = getForm()
  const kind = $derived(form.job.action.kind)
</script>

{#if kind === 'reminder'}
  <Option path="action.message" label="Message" type="paragraph" placeholder="Optional" />
{:else if kind === 'script'}
  <div class="command">
    <Option path="action.command" label="Command" type="paragraph" mono empty="" placeholder="git -C ~/notes push" />
    <TestRun {secretsOf}><TemplateMenu label="Templates" /></TestRun>
  </div>
{:else}
  <Option path="action.sources" label="Folders to back up" type="folders" empty={[]} placeholder="~/Documents" />
  <div class="command">
    <Option
      path="action.destination"
      label="Destination"
      type="folder"
      empty=""
      placeholder="A drive, or a folder on one"
      hint="Snapshots are plain files. Runs wait while this drive is absent."
    />
    <div class="flush"><TemplateMenu label="Use rsync, restic or borg instead" /></div>
  </div>
{/if}

<style>
  .command {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
  }

  .flush {
    margin: -0.25rem -0.625rem;
  }
</style>
