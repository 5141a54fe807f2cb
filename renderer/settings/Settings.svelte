<script lang="ts">
  import Monitor from '@lucide/svelte/icons/monitor'
  import Moon from '@lucide/svelte/icons/moon'
  import Sun from '@lucide/svelte/icons/sun'
  import { durationMs, durationWords } from '../../shared/duration'
  import { messageOf } from '../../shared/problem'
  import type { Settings } from '../../shared/settings'
  import { call, isDesktop } from '../lib/api'
  import { openDialog } from '../lib/dialogs.svelte'
  import { live } from '../lib/live.svelte'
  import { attempt } from '../lib/toasts.svelte'
  import { getStatus } from '../shell/engine.svelte'
  import Page from '../shell/Page.svelte'
  import Button from '../ui/Button.svelte'
  import Field from '../ui/Field.svelte'
  import Segmented from '../ui/Segmented.svelte'
  import Select from '../ui/Select.svelte'
  import Switch from '../ui/Switch.svelte'
  import Copies from './Copies.svelte'
  import ExclusionSets from './ExclusionSets.svelte'
  import Group from './Group.svelte'
  import Line from './Line.svelte'
  import ShortcutInput from './ShortcutInput.svelte'

  const THEMES = [
    { value: 'system', label: 'System', icon: Monitor },
    { value: 'light', label: 'Light', icon: Sun },
    { value: 'dark', label: 'Dark', icon: Moon },
  ] as const
  const KEEP_FOR = ['7d', '30d', '90d', '365d', '1825d']

  const status = getStatus()
  const asked = live('settings.get', () => ({}), ['settings'])
  const desktop = live('desktop.info', () => (isDesktop ? {} : undefined), ['settings'])
  const settings = $derived(asked.value)
  const errors = $state<Partial<Record<keyof Settings, string>>>({})

  async function save<Key extends keyof Settings>(key: Key, value: Settings[Key]): Promise<void> {
    errors[key] = await call('settings.update', { [key]: value }).then(() => undefined, messageOf)
  }

  function keepChoices(current: string): { value: string; label: string }[] {
    return [...new Set([...KEEP_FOR, current])]
      .sort((a, b) => durationMs(a) - durationMs(b))
      .map((value) => ({ value, label: durationWords(durationMs(value)) }))
  }
</script>

{#snippet number(key: 'poolSize' | 'maxHistoryMb' | 'maxLogsMb', label: string, hint: string)}
  <Field inline {label} {hint} error={errors[key]}>
    {#snippet children(control)}
      <input
        {...control}
        class="number"
        type="number"
        min="1"
        value={settings?.[key]}
        onchange={(event) => save(key, Number(event.currentTarget.value))}
      />
    {/snippet}
  </Field>
{/snippet}

<Page title="Settings" width="narrow" busy={asked.loading} problem={asked.problem}>
  {#if settings}
    <div class="sections">
      <Group title="General">
        <Line title="Appearance" detail={errors.theme}>
          <Segmented
            label="Appearance"
            options={THEMES}
            bind:value={() => settings.theme, (theme) => save('theme', theme)}
          />
        </Line>
        {#if isDesktop}
          <Field
            inline
            label="Start at login"
            hint="In the tray, with no window. Jobs run only while Tickwheel is running."
            error={errors.startAtLogin ?? desktop.value?.loginProblem}
          >
            {#snippet children(control)}
              <Switch
                {...control}
                bind:checked={() => settings.startAtLogin ?? false, (on) => save('startAtLogin', on ?? false)}
              />
            {/snippet}
          </Field>
          <Field
            inline
            label="Quick entry shortcut"
            hint="Works from any application. To change it, click it and press the keys."
            error={errors.shortcut ?? desktop.value?.shortcutProblem}
          >
            {#snippet children(control)}
              <ShortcutInput {...control} shortcut={settings.shortcut} onrecord={(keys) => save('shortcut', keys)} />
            {/snippet}
          </Field>
        {/if}
        {@render number(
          'poolSize',
          'Scripts and backups at once',
          'Further runs wait their turn. Reminders never wait.',
        )}
        <Line title="Keyboard shortcuts">
          <Button onclick={() => openDialog('shortcuts', {})}>Show</Button>
        </Line>
      </Group>

      <Group title="History" about="The oldest records go first, and each job keeps its newest whatever their age.">
        <Field inline label="Keep history for" error={errors.keepHistoryFor}>
          {#snippet children(control)}
            <Select
              {...control}
              options={keepChoices(settings.keepHistoryFor)}
              bind:value={() => settings.keepHistoryFor, (length) => save('keepHistoryFor', length)}
            />
          {/snippet}
        </Field>
        {@render number('maxHistoryMb', 'Space for history (MB)', 'The record of each run and its outcome.')}
        {@render number('maxLogsMb', 'Space for output (MB)', 'What scripts and backups print.')}
      </Group>

      <ExclusionSets />
      <Copies />

      {#if status.value}
        {const { version, dataFolder, zone, zoneDataVersion } = $derived(status.value)}
        <Group title="About">
          <Line title="Version"><span class="muted">{version}</span></Line>
          <Line title="Time zone"><span class="muted">{zone}, with zone data {zoneDataVersion}</span></Line>
          <Line title="Data folder" detail={dataFolder}>
            {#if isDesktop}
              <Button onclick={() => attempt(call('desktop.reveal', { path: dataFolder }))}>Open</Button>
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
