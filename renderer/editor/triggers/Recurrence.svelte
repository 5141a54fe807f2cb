<script lang="ts">
  import { t } from '../../../shared/messages/say'
  import type { KindProps } from '../form.svelte'
  import Option from '../Option.svelte'

  let { part }: KindProps = $props()
</script>

{#if part === 'fields'}
  <Option path="schedule.start" label={t('First time')} type="date" empty="" />
  <Option path="schedule.rule" label={t('Rule (RRULE)')} type="word" mono wide placeholder="FREQ=MONTHLY;BYDAY=-1FR" />
{:else}
  <Option
    path="schedule.times"
    label={t('Times of day')}
    type="words"
    placeholder="08:00, 20:30"
    hint={t('In place of the first time’s own.')}
  />
  <Option
    path="schedule.offsets"
    label={t('Offsets')}
    type="words"
    placeholder="-15m, -1d"
    hint={t('Each gives a time before or after.')}
  />
  <Option path="schedule.dates" label={t('Also at (RDATE)')} type="lines" mono placeholder="2027-03-01T09:00" />
  <Option path="schedule.exceptDates" label={t('Not on (EXDATE)')} type="lines" mono placeholder="2027-12-25" />
{/if}
