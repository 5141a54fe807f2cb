<script lang="ts">
  import { t } from '../../../shared/messages/say'
  import Columns from '../Columns.svelte'
  import Fold from '../Fold.svelte'
  import type { KindProps } from '../form.svelte'
  import Option from '../Option.svelte'
  import TestRun from './TestRun.svelte'
  import TypedSecrets from './TypedSecrets.svelte'
  import Variables from './Variables.svelte'

  let { part }: KindProps = $props()
</script>

{#if part === 'fields'}
  <div class="stack">
    <Option
      path="action.command"
      label={t('Command')}
      type="paragraph"
      mono
      empty=""
      placeholder="git -C ~/notes push"
    />
    <TypedSecrets />
    <TestRun />
  </div>
{:else if part === 'folds'}
  <Fold title={t('Folder and variables')}>
    <Option path="action.cwd" label={t('Working folder')} type="folder" placeholder={t('Your home folder')} />
    <Variables />
    <Option path="action.shell" label={t('Shell')} type="file" placeholder={t('Your own shell')} />
    <Option path="action.stdin" label={t('Standard input')} type="paragraph" mono />
  </Fold>
{:else}
  <Columns title={t('Script')}>
    <Option
      path="action.warningExitCodes"
      label={t('Exit statuses that are warnings')}
      type="numbers"
      placeholder={t('None')}
    />
    <Option
      path="action.shards"
      label={t('Shards')}
      type="lines"
      mono
      hint={t('One run for each line, as TICKWHEEL_SHARD.')}
    />
  </Columns>
{/if}

<style>
  .stack {
    gap: 0.5rem;
  }
</style>
