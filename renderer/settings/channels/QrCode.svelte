<script lang="ts">
  import { encode } from 'uqr'

  let { text, label }: { text: string; label: string } = $props()

  const code = $derived(encode(text, { ecc: 'M', border: 3 }))
  const squares = $derived(
    code.data.flatMap((row, y) => row.flatMap((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : []))),
  )
</script>

<!-- Dark on light in either theme, which is what cameras read best. -->
<svg role="img" aria-label={label} viewBox="0 0 {code.size} {code.size}" shape-rendering="crispEdges">
  <rect width={code.size} height={code.size} fill="#fff" />
  <path d={squares.join('')} fill="#000" />
</svg>

<style>
  svg {
    flex: none;
    width: 11.75rem;
    height: 11.75rem;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }
</style>
