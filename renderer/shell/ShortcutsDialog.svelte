<script lang="ts">
  import { say, t } from '../../shared/messages/say'
  import { withModifier } from '../lib/host'
  import Dialog from '../ui/Dialog.svelte'
  import { getOnlyReminders } from './engine.svelte'
  import { viewLabel, VIEWS } from './views'

  let { onclose }: { onclose: () => void } = $props()

  const onlyReminders = getOnlyReminders()
  const GROUPS: Record<string, string[][]> = {
    [t('Anywhere')]: [
      [t('Go to a job or command'), withModifier('K')],
      [t('Add in one line'), 'Q'],
      [onlyReminders() ? t('New reminder') : t('New job'), 'N'],
      [t('Search this view'), '/', withModifier('F')],
      [t('Undo the last change'), withModifier('Z')],
      [t('Redo'), withModifier('⇧Z')],
      [t('Import the clipboard'), withModifier('V')],
    ],
    [t('Views')]: VIEWS.map((view) => [say(viewLabel(view, onlyReminders())), view.key]),
    [t('Lists')]: [
      [t('Move between rows'), '↑', '↓'],
      [t('Open the row'), 'Enter'],
      [t('Step through the dial or a lane'), '←', '→'],
    ],
    [t('Jobs')]: [
      [t('Select'), 'X'],
      [t('Run now'), 'R'],
      [t('Delete'), 'Delete'],
    ],
  }
</script>

<Dialog title={t('Keyboard shortcuts')} {onclose}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (in a small window it scrolls, so the keyboard must reach it) -->
  <div class="groups" tabindex="0">
    {#each Object.entries(GROUPS) as [name, shortcuts] (name)}
      <section>
        <h3 class="heading">{name}</h3>
        <dl>
          {#each shortcuts as [label, ...keys] (label)}
            <div class="row">
              <dt class="grow">{label}</dt>
              {#each keys as key (key)}<dd><kbd>{key}</kbd></dd>{/each}
            </div>
          {/each}
        </dl>
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    gap: 1.25rem 2.5rem;
  }

  .row {
    min-height: 1.875rem;
  }
</style>
