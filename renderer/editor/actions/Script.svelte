<script lang="ts">
  import { t } from '../../../shared/messages/say'
  import Columns from '../Columns.svelte'
  import Fold from '../Fold.svelte'
  import type { KindProps } from '../form.svelte'
  import Options from '../Options.svelte'
  import TestRun from './TestRun.svelte'
  import TypedSecrets from './TypedSecrets.svelte'
  import Variables from './Variables.svelte'

  let { part }: KindProps = $props()
</script>

{#if part === 'fields'}
  <div class="stack">
    <Options of={['action.command']} empty="" />
    <TypedSecrets />
    <TestRun />
  </div>
{:else if part === 'folds'}
  <Fold title={t('Folder and variables')}>
    <Options of={['action.cwd']} />
    <Variables />
    <Options of={['action.shell', 'action.stdin']} />
  </Fold>
{:else}
  <Columns title={t('Script')}>
    <Options of={['action.warningExitCodes', 'action.shards']} />
  </Columns>
{/if}

<style>
  .stack {
    gap: 0.5rem;
  }
</style>
