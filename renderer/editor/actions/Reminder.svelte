<script lang="ts">
  import { t } from '../../../shared/messages/say'
  import Columns from '../Columns.svelte'
  import Fold from '../Fold.svelte'
  import type { KindProps } from '../form.svelte'
  import Option from '../Option.svelte'
  import Warnings from './Warnings.svelte'

  let { part }: KindProps = $props()
</script>

{#if part === 'fields'}
  <Option path="action.message" label={t('Message')} type="paragraph" placeholder={t('Optional')} />
{:else if part === 'folds'}
  <Fold title={t('Sound, early reminder and link')}>
    <Columns>
      <Option path="action.sound" label={t('Play a sound')} type="switch" />
      <Option path="action.urgent" label={t('Urgent')} type="switch" hint={t('It rings during quiet hours too.')} />
      <Option path="action.nagEvery" label={t('Repeat until done, every')} type="duration" placeholder={t('Never')} />
      <Option path="action.link" label={t('Link to open')} type="word" placeholder="https://" />
    </Columns>
    <Warnings />
  </Fold>
{/if}
