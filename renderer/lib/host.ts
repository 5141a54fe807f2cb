// What the desktop app does natively, and a browser does as well as it can.
import { call, isDesktop } from './api'

export const isMac: boolean = navigator.userAgent.includes('Mac')

/** A shortcut as this platform writes it: "⌘K" or "Ctrl K". */
export function withModifier(key: string): string {
  return isMac ? `⌘${key}` : `Ctrl ${key}`
}

/** False when the user cancelled. */
export async function saveFile(name: string, text: string): Promise<boolean> {
  if (isDesktop) return (await call('desktop.saveFile', { name, text })).path !== undefined
  const href = URL.createObjectURL(new Blob([text]))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href))
  return true
}

export async function openLink(link: string): Promise<void> {
  if (isDesktop) await call('desktop.openLink', { link })
  else if (/^https?:\/\//.test(link)) window.open(link, '_blank', 'noopener,noreferrer')
}
