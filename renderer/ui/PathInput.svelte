<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import { call, isDesktop } from '../lib/api'
  import { attempt } from '../lib/toasts.svelte'
  import Button from './Button.svelte'

  interface Props extends HTMLInputAttributes {
    value: string | undefined
    kind?: 'file' | 'folder'
  }

  let { value = $bindable(), kind = 'folder', ...rest }: Props = $props()

  async function pick(): Promise<void> {
    const [path] = (await attempt(call('desktop.pick', { kind }))) ?? []
    if (path) value = path
  }
</script>

<div class="row grow">
  <input spellcheck="false" autocomplete="off" {...rest} bind:value />
  <!-- A browser never tells a page the path of what was picked. -->
  {#if isDesktop}<Button icon={FolderOpen} onclick={pick}>Choose…</Button>{/if}
</div>
