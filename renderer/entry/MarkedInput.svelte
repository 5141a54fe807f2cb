<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements'
  import type { PhrasePreview } from '../../shared/views'

  interface Props extends HTMLInputAttributes {
    value: string
    marks: PhrasePreview['marks']
    input?: HTMLInputElement
  }

  let { value = $bindable(), input = $bindable(), marks, ...rest }: Props = $props()
  let scrolledPx = $state(0)

  const pieces = $derived(
    marks.map((mark, index) => ({
      before: value.slice(marks[index - 1]?.end ?? 0, mark.start),
      marked: value.slice(mark.start, mark.end),
      role: mark.role,
    })),
  )
</script>

<!-- An input cannot colour part of its text, so an invisible copy behind it carries the marks. -->
<div class="marked grow">
  <div class="copy" aria-hidden="true">
    <span style:translate="{-scrolledPx}px">
      {#each pieces as { before, marked, role }, index (index)}{before}<mark class={role}>{marked}</mark>{/each}
    </span>
  </div>
  <input
    autocomplete="off"
    spellcheck="false"
    {...rest}
    bind:this={input}
    bind:value
    onscroll={({ currentTarget }) => (scrolledPx = currentTarget.scrollLeft)}
  />
</div>

<style>
  .marked {
    position: relative;
    font-size: 0.9375rem;
    font-kerning: none;
    font-variant-ligatures: none;
  }

  input,
  .copy {
    height: 2.875rem;
    padding: 0;
    line-height: 2.875rem;
  }

  input {
    position: relative;
    display: block;
    border: 0;
    border-radius: 0;
    outline: none;
    background: none;
  }

  .copy {
    position: absolute;
    inset: 0 -2px;
    padding-inline: 2px;
    overflow: hidden;
    color: transparent;
    white-space: pre;
    forced-color-adjust: none;
  }

  .copy span {
    display: block;
  }

  mark {
    --tint: var(--accent);
    padding-block: 0.125rem;
    border-radius: 3px;
    background: color-mix(in srgb, var(--tint) 18%, var(--surface));
    color: transparent;
    box-shadow: 0 0 0 1.5px color-mix(in srgb, var(--tint) 18%, var(--surface));
  }

  .command {
    --tint: var(--faint);
  }
</style>
