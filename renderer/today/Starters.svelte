<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import PersonStanding from '@lucide/svelte/icons/person-standing'
  import Pill from '@lucide/svelte/icons/pill'
  import Trash from '@lucide/svelte/icons/trash'
  import Wallet from '@lucide/svelte/icons/wallet'
  import type { JobInput } from '../../shared/job'
  import { t } from '../../shared/messages/say'
  import { newReminder } from '../../shared/reminders'
  import type { Schedule } from '../../shared/schedule'
  import { openDialog } from '../lib/dialogs.svelte'
  import { getSettings } from '../lib/settings'

  const DISK_CHECK = navigator.userAgent.includes('Windows')
    ? 'powershell -NoProfile -Command "$d = Get-PSDrive C; $d; if ($d.Free / ($d.Used + $d.Free) -lt 0.1) { exit 1 }"'
    : `df -P ~ | awk 'NR == 2 { print "The disk is " $5 " full."; exit ($5 + 0 >= 90) }'`

  const settings = getSettings()

  /** A cron expression for a time of day such as "08:30", on the given days. */
  function cronAt(time: string, days: string): Schedule {
    const [hour, minute] = time.split(':').map(Number)
    return { kind: 'cron', expression: `${minute} ${hour} ${days}` }
  }

  const reminders = $derived.by((): { icon: LucideIcon; about: string; draft: JobInput }[] => {
    const { morning, evening } = settings()
    const action = newReminder(settings())
    return [
      {
        icon: Pill,
        about: t('Every morning, and again until it is done.'),
        draft: { name: t('Take my pill'), schedule: cronAt(morning, '* * *'), action: { ...action, nagEvery: '15m' } },
      },
      {
        icon: Trash,
        about: t('One evening a week.'),
        draft: { name: t('Put the bins out'), schedule: cronAt(evening, '* * 2'), action },
      },
      {
        icon: Wallet,
        about: t('Every month, with an early reminder.'),
        draft: {
          name: t('Pay the rent'),
          schedule: cronAt(morning, '1 * *'),
          action: { ...action, warnBefore: ['3d'] },
        },
      },
      {
        icon: PersonStanding,
        about: t('Every hour of the working day.'),
        draft: {
          name: t('Stand up and stretch'),
          schedule: { kind: 'cron', expression: '0 9-17 * * 1-5' },
          action,
          lateLimit: '10m',
        },
      },
    ]
  })

  const OTHERS: JobInput[] = [
    {
      name: t('Back up Documents'),
      schedule: { kind: 'cron', expression: '30 12 * * *' },
      action: { kind: 'backup', sources: ['~/Documents'], destination: '', excludeCaches: true },
    },
    {
      name: t('Back up when I plug it in'),
      schedule: { kind: 'drive', folder: '' },
      atMostEvery: '1d',
      action: { kind: 'backup', sources: ['~/Documents'], destination: '', excludeCaches: true },
    },
    {
      name: t('Watch disk space'),
      schedule: { kind: 'cron', expression: '0 10 * * *' },
      action: { kind: 'script', command: DISK_CHECK },
    },
  ]

  const start = (draft: JobInput): void => openDialog('editor', { draft })
</script>

<section class="stack" aria-labelledby="starters">
  <h2 id="starters">{t('Start with one of these')}</h2>
  <ul>
    {#each reminders as { icon: Icon, about, draft } (draft.name)}
      <li>
        <button class="card" onclick={() => start(draft)}>
          <Icon size={18} color="var(--reminder)" />
          <strong>{draft.name}</strong>
          <span class="muted small">{about}</span>
        </button>
      </li>
    {/each}
  </ul>
  <dl class="small muted">
    <dt>{t('It can also')}</dt>
    <dd>
      <button onclick={() => openDialog('phone', {})}>{t('Ring on my phone')}</button>
      {#each OTHERS as draft (draft.name)}<button onclick={() => start(draft)}>{draft.name}</button>{/each}
    </dd>
    <dt>{t('Moving in?')}</dt>
    <dd>
      <a href="#/import">{t('Import a calendar or a schedule')}</a>
      <a href="#/snapshots">{t('Restore files from a backup drive')}</a>
    </dd>
  </dl>
</section>

<style>
  section {
    margin-top: 1rem;
  }

  h2 {
    font-size: var(--text-lg);
    letter-spacing: -0.01em;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(max(8.5rem, 20%), 1fr));
    gap: 0.75rem;
  }

  .card {
    display: flex;
    flex-direction: column;
    gap: 0.125rem;
    width: 100%;
    height: 100%;
    padding: 1rem;
    background: var(--raised);
    box-shadow: var(--shadow-sm);
    transition: border-color var(--quick);
  }

  .card:hover {
    border-color: var(--accent);
  }

  strong {
    margin-top: 0.75rem;
  }

  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 0.375rem 1.25rem;
    margin-top: 1rem;
  }

  dd {
    display: flex;
    flex-wrap: wrap;
    gap: 0.375rem 1.25rem;
  }

  dd > * {
    color: var(--accent);
    text-decoration: none;
  }

  dd > :hover {
    text-decoration: underline;
  }
</style>
