<script lang="ts">
  import { t } from '../../shared/messages/say'
  import type { Settings } from '../../shared/settings'
  import Field from '../ui/Field.svelte'
  import Select from '../ui/Select.svelte'
  import Switch from '../ui/Switch.svelte'
  import Phones from './channels/Phones.svelte'
  import Group from './Group.svelte'
  import { lengthChoices } from './lengths'
  import TimeSetting from './TimeSetting.svelte'

  interface Props {
    settings: Settings
    errors: Partial<Record<keyof Settings, string>>
    save<Key extends keyof Settings>(key: Key, value: Settings[Key]): void
  }

  let { settings, errors, save }: Props = $props()

  const NIGHT = { from: '22:00', to: '07:00' }
  const NAG_EVERY = ['1m', '5m', '15m', '30m', '1h']

  const { from, to } = $derived(settings.quietHours ?? NIGHT)
  const isQuiet = $derived(settings.quietHours !== null && !settings.quietHours.off)
  const nagChoices = $derived([
    { value: null, label: t('Never') },
    ...lengthChoices(NAG_EVERY, settings.nagEvery).map(({ value, label }) => ({
      value,
      label: t('Every {length}', { length: label }),
    })),
  ])
</script>

<Group title={t('Reminders')}>
  <Phones />
  <Field
    inline
    label={t('Play a sound')}
    hint={t('For new reminders. A timer always starts with one.')}
    error={errors.sound}
  >
    {#snippet children(control)}
      <Switch {...control} bind:checked={() => settings.sound, (on) => save('sound', on ?? false)} />
    {/snippet}
  </Field>
  <Field inline label={t('Repeat until done')} hint={t('For new reminders.')} error={errors.nagEvery}>
    {#snippet children(control)}
      <Select
        {...control}
        options={nagChoices}
        bind:value={() => settings.nagEvery, (every) => save('nagEvery', every)}
      />
    {/snippet}
  </Field>
  <TimeSetting
    label={t('Morning')}
    hint={t('As in “tomorrow morning”, and for a snooze.')}
    error={errors.morning}
    time={settings.morning}
    onchange={(time) => save('morning', time)}
  />
  <TimeSetting
    label={t('Evening')}
    hint={t('As in “this evening”.')}
    error={errors.evening}
    time={settings.evening}
    onchange={(time) => save('evening', time)}
  />
  <Field
    inline
    label={t('Quiet hours')}
    hint={t('Reminders wait on Today, and ring together afterwards. Urgent ones still ring.')}
    error={errors.quietHours}
  >
    {#snippet children(control)}
      <Switch
        {...control}
        bind:checked={() => isQuiet, (on) => save('quietHours', { from, to, off: on ? undefined : true })}
      />
    {/snippet}
  </Field>
  {#if isQuiet}
    <TimeSetting
      label={t('Quiet from')}
      time={from}
      onchange={(from) => save('quietHours', { ...settings.quietHours, from, to })}
    />
    <TimeSetting
      label={t('Quiet until')}
      time={to}
      onchange={(to) => save('quietHours', { ...settings.quietHours, from, to })}
    />
  {/if}
</Group>
