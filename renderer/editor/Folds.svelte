<!-- The options that most jobs never need. -->
<script lang="ts">
  import { DEFAULT_KEEP } from '../../shared/action'
  import { counted } from '../../shared/words'
  import { capitalised } from '../lib/format'
  import Columns from './Columns.svelte'
  import Fold from './Fold.svelte'
  import { getForm } from './form.svelte'
  import Option from './Option.svelte'
  import RunOptions from './RunOptions.svelte'
  import ScheduleOptions from './ScheduleOptions.svelte'
  import Variables from './Variables.svelte'
  import type { When } from './when.svelte'

  let { when }: { when: When } = $props()

  const CONDITIONS = {
    'conditions.folders': 'a drive',
    'conditions.mainsPower': 'mains power',
    'conditions.network': 'a network',
    'conditions.idleFor': 'an idle user',
    'conditions.check': 'a check',
  }
  const ALERTING = { 'action.sound': 'sound', 'action.link': 'link', 'action.nagEvery': 'nags until answered' }
  const MORE = {
    tags: 'tags',
    'schedule.timeZone': 'time zone',
    'schedule.startAt': 'start',
    'schedule.endAt': 'end',
    'schedule.count': 'number of times',
    'schedule.allowedDays': 'allowed days',
    'schedule.allowedHours': 'allowed hours',
    'schedule.exclude': 'dates left out',
    'schedule.randomDelay': 'random delay',
    'action.warningExitCodes': 'warning statuses',
    'action.shards': 'shards',
    missed: 'missed slots',
    lateLimit: 'lateness limit',
    overlap: 'overlap',
    timeout: 'timeout',
    priority: 'priority',
    keepAwake: 'keep awake',
    retry: 'retries',
    overdueAfter: 'overdue alert',
  }
  const KEEP_LABELS = { last: 'Newest', daily: 'Daily', weekly: 'Weekly', monthly: 'Monthly' }

  const form = getForm()
  const { action } = $derived(form.job)

  function whatIsSet(names: Record<string, string>): string {
    return Object.entries(names)
      .flatMap(([path, name]) => (form.get(path) ? name : []))
      .join(', ')
  }
</script>

<div class="folds">
  {#key action.kind}
    {#if action.kind === 'script'}
      {const variables = $derived(Object.keys(action.env ?? {}).length)}
      <Fold
        title="Folder and variables"
        summary={[action.cwd, variables && counted(variables, 'variable')].filter(Boolean).join(', ')}
      >
        <Option path="action.cwd" label="Working folder" type="folder" placeholder="Your home folder" />
        <Variables />
        <Option path="action.shell" label="Shell" type="file" placeholder="Your own shell" />
        <Option path="action.stdin" label="Standard input" type="paragraph" mono />
      </Fold>
    {:else if action.kind === 'reminder'}
      <Fold title="Sound, link and nagging" summary={capitalised(whatIsSet(ALERTING))}>
        <Columns>
          <Option path="action.link" label="Link to open" placeholder="https://" />
          <Option path="action.nagEvery" label="Until answered, alert every" type="duration" placeholder="Never" />
          <Option path="action.sound" label="Play a sound" type="switch" />
        </Columns>
      </Fold>
    {:else}
      <Fold title="What to leave out and keep" summary={action.exclude && counted(action.exclude.length, 'pattern')}>
        <Option
          path="action.exclude"
          label="Leave out"
          type="lines"
          mono
          placeholder="node_modules"
          hint="One pattern a line, such as *.tmp."
        />
        <fieldset class="keep">
          <legend class="muted small">Snapshots to keep</legend>
          {#each Object.entries(KEEP_LABELS) as [key, label] (key)}
            <Option
              path="action.keep.{key}"
              {label}
              type="number"
              fallback={DEFAULT_KEEP[key as keyof typeof DEFAULT_KEEP]}
            />
          {/each}
        </fieldset>
      </Fold>
    {/if}
  {/key}

  {#if action.kind !== 'reminder'}
    {const conditions = $derived(whatIsSet(CONDITIONS))}
    <Fold title="Conditions" summary={conditions && `Waits for ${conditions}`}>
      <p class="muted small">A run waits until all of these hold, and then runs once.</p>
      <Columns>
        <Option path="conditions.mainsPower" label="On mains power" type="switch" />
        <Option path="conditions.network" label="Connected to a network" type="switch" />
        <Option
          path="conditions.folders"
          label="Drives or folders are present"
          type="folders"
          wide
          placeholder="None"
        />
        <Option path="conditions.idleFor" label="You have been idle for" type="duration" placeholder="Any time" />
        <Option
          path="conditions.check"
          label="This command succeeds"
          type="paragraph"
          mono
          wide
          placeholder="ping -c 1 nas.local"
        />
      </Columns>
    </Fold>
  {/if}

  <Fold title="More options" summary={capitalised(whatIsSet(MORE))}>
    <Option path="tags" label="Tags" type="words" placeholder="home, money" />
    <ScheduleOptions {when} />
    {#key when.revision}<RunOptions />{/key}
    {#if action.kind === 'script'}
      <Columns title="Script">
        <Option
          path="action.warningExitCodes"
          label="Exit statuses that are warnings"
          type="numbers"
          placeholder="None"
        />
        <Option
          path="action.shards"
          label="Shards"
          type="lines"
          mono
          hint="One run for each line, as TICKWHEEL_SHARD."
        />
      </Columns>
    {/if}
  </Fold>
</div>

<style>
  .folds {
    margin-bottom: -1.25rem;
  }

  .keep {
    display: grid;
    grid-template-columns: repeat(4, minmax(0, 1fr));
    gap: 0.5rem;
  }

  legend {
    margin-bottom: 0.3125rem;
  }
</style>
