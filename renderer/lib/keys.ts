import type { Attachment } from 'svelte/attachments'

/** Whether keys and the clipboard belong to the element, and not to the window's shortcuts. */
export function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('textarea, select, input:not([type=checkbox], [type=radio])')
}

/** Where an arrow, Home or End leads among `count` choices; `undefined` for any other key. */
export function steppedIndex(key: string, index: number, count: number): number | undefined {
  const targets: Record<string, number> = {
    ArrowLeft: index - 1,
    ArrowUp: index - 1,
    ArrowRight: index + 1,
    ArrowDown: index + 1,
    Home: 0,
    End: count - 1,
  }
  const target = targets[key]
  return target === undefined ? undefined : Math.max(0, Math.min(count - 1, target))
}

/** Up and Down move the focus from row to row. */
export const rowKeys: Attachment<HTMLElement> = (container) => {
  function move(event: KeyboardEvent): void {
    if (event.defaultPrevented || isTyping(event.target) || !['ArrowUp', 'ArrowDown'].includes(event.key)) return
    const target = event.target as HTMLElement
    if (target.matches('[aria-haspopup]')) return
    const row = target.closest('.item')
    if (!row && target !== container) return
    const titles = [...container.querySelectorAll<HTMLElement>('button.item-title')]
    const index = titles.findIndex((title) => row?.contains(title))
    const next = titles[steppedIndex(event.key, index, titles.length) ?? index]
    if (next) event.preventDefault()
    next?.focus()
  }
  container.addEventListener('keydown', move)
  return () => container.removeEventListener('keydown', move)
}
