<script lang="ts">
  import Monitor from '@lucide/svelte/icons/monitor'
  import Moon from '@lucide/svelte/icons/moon'
  import Sun from '@lucide/svelte/icons/sun'
  import { LANGUAGE_SETTINGS, LANGUAGES } from '../../shared/messages/languages'
  import { say, t } from '../../shared/messages/say'
  import type { Text } from '../../shared/messages/text'
  import { problemOf } from '../../shared/problem'
  import type { Settings } from '../../shared/settings'
  import { numberOf } from '../editor/numbers'
  import { call, isDesktop } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { live } from '../lib/live.svelte'
  import { changeSettings } from '../lib/settings'
  import { attempt } from '../lib/toasts.svelte'
  import { getOnlyReminders, getStatus } from '../shell/engine.svelte'
  import Page from '../shell/Page.svelte'
  import Button from '../ui/Button.svelte'
  import Field from '../ui/Field.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Select from '../ui/Select.svelte'
  import Switch from '../ui/Switch.svelte'
  import Channels from './channels/Channels.svelte'
  import Calendars from './Calendars.svelte'
  import Copies from './Copies.svelte'
  import DateSets from './DateSets.svelte'
  import Group from './Group.svelte'
  import { lengthChoices } from './lengths'
  import Line from './Line.svelte'
  import Reminders from './Reminders.svelte'
  import ShortcutInput from './ShortcutInput.svelte'

  const THEMES = [
    { value: 'system', label: t('System'), icon: Monitor },
    { value: 'light', label: t('Light'), icon: Sun },
    { value: 'dark', label: t('Dark'), icon: Moon },
  ] as const
  const LANGUAGE_CHOICES = LANGUAGE_SETTINGS.map((value) => ({
    value,
    label: value === 'system' ? t('System') : LANGUAGES[value].name,
  }))
  const KEEP_FOR = ['7d', '30d', '90d', '365d', '1825d']

  const status = getStatus()
  const onlyReminders = getOnlyReminders()
  const asked = live('settings.get', () => ({}), ['settings'])
  const desktop = live('desktop.info', () => (isDesktop ? {} : undefined), ['settings'])
  /** Values that are shown at once, and stay on top of the stored ones until their save is answered. */
  let unsaved = $state.raw<Partial<Settings>[]>([])
  const settings = $derived<Settings | undefined>(asked.value && Object.assign({}, asked.value, ...unsaved))
  const errors = $state<Partial<Record<keyof Settings, string>>>({})

  const said = (text: Text | undefined): string | undefined => text && say(text)

  async function save<Key extends keyof Settings>(key: Key, value: Settings[Key]): Promise<void> {
    const change = { [key]: value }
    unsaved = [...unsaved, change]
    await send(key, value)
    unsaved = unsaved.filter((each) => each !== change)
  }

  /** A number that is refused stays in its field beside the error, to be mended. */
  async function send(key: keyof Settings, value: unknown): Promise<void> {
    const problem = await changeSettings({ [key]: value }).then((stored) => void asked.accept(stored), problemOf)
    errors[key] = said(problem?.hint ?? problem?.message)
  }
</script>

{#snippet number(key: 'poolSize' | 'maxHistoryMb' | 'maxLogsMb', label: string, hint: string)}
  <Field inline {label} {hint} error={errors[key]}>
    {#snippet children(control)}
      <input
        {...control}
        class="number"
        inputmode="numeric"
        autocomplete="off"
        value={settings?.[key]}
        onchange={({ currentTarget: { value } }) => send(key, numberOf(value, navigator.language) ?? value)}
      />
    {/snippet}
  </Field>
{/snippet}

<Page title={t('Settings')} width="narrow" busy={asked.loading} problem={asked.problem}>
  {#if settings}
    {const shown = $derived(settings)}
    <div class="sections">
      <Group title={t('General')}>
        <Line title={t('Appearance')} error={errors.theme}>
          <Segmented
            label={t('Appearance')}
            options={THEMES}
            bind:value={() => shown.theme, (theme) => save('theme', theme)}
          />
        </Line>
        <Field inline label={t('Language')} error={errors.language}>
          {#snippet children(control)}
            <Select
              {...control}
              options={LANGUAGE_CHOICES}
              bind:value={() => shown.language, (name) => save('language', name)}
            />
          {/snippet}
        </Field>
        {#if isDesktop}
          <Field
            inline
            label={t('Start at login')}
            hint={t('In the tray, with no window. Nothing rings or runs while Tickwheel is closed.')}
            error={errors.startAtLogin ?? said(desktop.value?.loginProblem)}
          >
            {#snippet children(control)}
              <Switch
                {...control}
                bind:checked={() => shown.startAtLogin ?? false, (on) => save('startAtLogin', on ?? false)}
              />
            {/snippet}
          </Field>
          <Field
            inline
            label={t('Quick entry shortcut')}
            hint={t('Works from any application. To change it, click it and press the keys.')}
            error={errors.shortcut ?? said(desktop.value?.shortcutProblem)}
          >
            {#snippet children(control)}
              <ShortcutInput {...control} shortcut={shown.shortcut} onrecord={(keys) => save('shortcut', keys)} />
            {/snippet}
          </Field>
        {/if}
        <Line title={t('Keyboard shortcuts')}>
          <Button onclick={() => openDialog('shortcuts', {})}>{t('Show')}</Button>
        </Line>
      </Group>

      <Reminders settings={shown} {errors} {save} />
      <Calendars />
      <DateSets />
      <Channels />

      {#if !onlyReminders()}
        <Group title={t('Scripts and backups')}>
          {@render number(
            'poolSize',
            t('Scripts and backups at once'),
            t('Further runs wait their turn. Reminders never wait.'),
          )}
          {@render number('maxLogsMb', t('Space for output (MB)'), t('What scripts and backups print.'))}
        </Group>
      {/if}

      <Group
        title={t('History')}
        about={t('The oldest records go first, and each job keeps its newest whatever their age.')}
      >
        <Field inline label={t('Keep history for')} error={errors.keepHistoryFor}>
          {#snippet children(control)}
            <Select
              {...control}
              options={lengthChoices(KEEP_FOR, shown.keepHistoryFor)}
              bind:value={() => shown.keepHistoryFor, (length) => save('keepHistoryFor', length)}
            />
          {/snippet}
        </Field>
        {@render number('maxHistoryMb', t('Space for history (MB)'), t('The record of each run and its outcome.'))}
      </Group>

      <Copies />

      {#if status.value}
        {const { version, dataFolder, zone, zoneDataVersion } = $derived(status.value)}
        <Group title={t('About')}>
          <Line title={t('Version')}><span class="muted">{version}</span></Line>
          <Line title={t('Time zone')}>
            <span class="muted">{t('{zone}, with zone data {version}', { zone, version: zoneDataVersion })}</span>
          </Line>
          <Line title={t('Data folder')} detail={dataFolder}>
            {#if isDesktop}
              <Button onclick={() => attempt(call('desktop.reveal', { path: dataFolder }))}>{t('Open')}</Button>
            {/if}
          </Line>
        </Group>
      {/if}
    </div>
  {/if}
</Page>

<style>
  .number {
    width: 6rem;
    font-variant-numeric: tabular-nums;
  }
</style>
