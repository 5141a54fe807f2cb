<!-- What a line will become. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play'
  import { actionKind } from '../../shared/action'
  import { asReminder } from '../../shared/actions/reminder'
  import { durationMs } from '../../shared/duration'
  import { say, t } from '../../shared/messages/say'
  import { duration } from '../../shared/messages/text'
  import type { PhrasePreview } from '../../shared/phrase'
  import Button from '../ui/Button.svelte'
  import KindIcon from '../ui/KindIcon.svelte'
  import NextTimes from './NextTimes.svelte'

  let { preview, onalternative }: { preview: PhrasePreview; onalternative: () => void } = $props()

  const { job, reading, target, alternative, description, slots, notes, questions } = $derived(preview)
  const timer = $derived(asReminder(job.action)?.timer)
</script>

{#if target}<span class="run"><Play size={14} /></span>{:else}<KindIcon kind={job.action.kind} />{/if}
<div class="grow reading">
  <div>
    {#if target}
      <strong class="title">{t('Run {name}', { name: target.name })}</strong>
      <p class="muted small">{t('One extra run; its schedule stays as it is')}</p>
    {:else if reading === 'command'}
      <code class="title">{say(actionKind(job.action).summary(job.action) ?? '')}</code>
      <p class="muted small">{t('Command · {description}', { description })}</p>
    {:else}
      <strong class="title">{job.name}</strong>
      <p class="muted small">
        {timer
          ? t('Timer · chimes in {length}', { length: duration(durationMs(timer)) })
          : t('Reminder · {description}', { description })}
      </p>
    {/if}
  </div>
  {#if slots.length > 0}<NextTimes slots={slots.filter((slot) => !slot.excluded)} />{/if}
  {#if !questions[0]?.refusal}
    {#each notes as note, index (index)}<p class="muted small">{say(note)}</p>{/each}
  {/if}
</div>
{#if alternative}
  <div class="other">
    <Button size="small" onclick={onalternative}><span class="truncate">{say(alternative.label)}</span></Button>
  </div>
{/if}

<style>
  .other {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    max-width: 40%;
  }

  .reading {
    display: grid;
    gap: 0.375rem;
  }

  .title {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }

  code.title {
    white-space: pre-wrap;
  }

  .run {
    display: grid;
    place-items: center;
    width: 1.75rem;
    height: 1.75rem;
    border-radius: 8px;
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
