// The editor as its tests work it.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import type { Served } from '../support/product'
import { expect } from './fixtures'

export const editor = (page: Page) => page.getByRole('dialog', { name: /^(New|Edit) (reminder|script|backup)$/ })
export const field = (page: Page, label: string) => editor(page).getByLabel(label, { exact: true })
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
export const preview = (page: Page) => page.getByRole('status', { name: 'Schedule preview' })
export const unfold = (page: Page, title: string) => editor(page).locator('summary', { hasText: title }).click()
export const chooseKind = (page: Page, name: string) => editor(page).getByRole('radio', { name }).click()

/** A reminder's rarer schedules are offered once they have been asked for. */
export async function choose(page: Page, label: string, option: string) {
  await field(page, label).waitFor()
  const offered = await field(page, label).locator('option').allTextContents()
  if (label === 'When' && !offered.includes(option)) await button(page, 'More schedules').click()
  await field(page, label).selectOption({ label: option })
}

export async function fill(page: Page, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value)
}

export async function stored(engine: Served, name: string) {
  const { state, id, ...job } = await engine.call('jobs.get', { job: name })
  return job
}

export async function save(page: Page) {
  await button(page, 'Save').click()
  await expect(editor(page)).toBeHidden()
}

export function folder(parent: string, name: string) {
  mkdirSync(join(parent, name))
  return join(parent, name)
}

/** Opens a job from the list, with every fold open. */
export async function edit(page: Page, name: string) {
  await button(page, name).click()
  await expect(field(page, 'Name')).toBeFocused()
  for (const summary of await editor(page).locator('summary').all()) await summary.click()
}

/** Presses Save, and expects it to lead to this field and say why. */
export async function expectError(page: Page, label: string, message: RegExp | string) {
  await button(page, 'Save').click()
  await expect(field(page, label)).toBeFocused()
  await expect(field(page, label)).toHaveAccessibleDescription(message)
}
