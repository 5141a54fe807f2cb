// Works the real tray icon and its menu with the real pointer and keyboard.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { eventually, type Desktop } from './app'
import { geometry, screenshot, visibleWindows, xdotool } from './screen'

interface Entry {
  label: string
  selectable: boolean
  submenu?: Entry[]
}

export class TrayUser {
  constructor(private readonly desktop: Desktop) {}

  /** A tray cannot be read back, so this notes what the app hands to it from now on. */
  async watch(): Promise<void> {
    await this.desktop.app.evaluate(({ Tray }) => {
      const seen = (globalThis.traySeen = {})
      for (const method of ['setContextMenu', 'setImage']) {
        const original = Tray.prototype[method]
        Tray.prototype[method] = function (value) {
          seen[method] = value
          return original.call(this, value)
        }
      }
    })
  }

  entries(): Promise<Entry[]> {
    return this.desktop.app.evaluate(() => {
      const read = (menu) =>
        menu?.items.map((item) => ({
          label: item.label,
          selectable: item.enabled && item.type !== 'separator',
          submenu: read(item.submenu),
        }))
      return read(globalThis.traySeen.setContextMenu) ?? []
    })
  }

  async labels(): Promise<string[]> {
    return (await this.entries()).map((entry) => entry.label)
  }

  /** The name of the file in build/tray whose pixels the icon has. */
  icon(): Promise<string | undefined> {
    return this.desktop.app.evaluate(({ app, nativeImage }) =>
      ['idle', 'running', 'waiting', 'paused', 'reminder', 'failed'].find((name) => {
        const pixels = nativeImage.createFromPath(`${app.getAppPath()}/build/tray/${name}.png`).toBitmap()
        return pixels.length > 0 && globalThis.traySeen.setImage?.toBitmap().equals(pixels)
      }),
    )
  }

  /** Opens the menu with a click, and picks an item, or an item and one of its submenu, with the keys. */
  async choose(...path: RegExp[]): Promise<void> {
    let entries = await this.settledEntries(path[0]!)
    await this.opening(async () => {
      const panel = await geometry((await xdotool('search', '--onlyvisible', '--class', 'trayer')).split('\n')[0]!)
      await xdotool('mousemove', panel.x + panel.width - 18, panel.y + panel.height / 2, 'click', 3)
    })
    for (const [depth, label] of path.entries()) {
      const choices = entries.filter((entry) => entry.selectable)
      const index = choices.findIndex((entry) => label.test(entry.label))
      expect(index, `${label} among ${choices.map((entry) => entry.label)}`).not.toBe(-1)
      // A submenu opens with its first item selected.
      for (let step = depth; step <= index; step++) await xdotool('key', 'Down')
      entries = choices[index]!.submenu ?? []
      if (depth < path.length - 1) await this.opening(() => xdotool('key', 'Right'))
    }
    screenshot(`tray-${path.at(-1)!.source.replace(/\W+/g, '')}`)
    await xdotool('key', 'Return')
  }

  /** The keys count items, so the menu must not change under them. */
  private settledEntries(label: RegExp): Promise<Entry[]> {
    return eventually(async () => {
      const before = await this.entries()
      if (!before.some((entry) => label.test(entry.label))) return undefined
      await sleep(2500)
      return JSON.stringify(await this.entries()) === JSON.stringify(before) ? before : undefined
    })
  }

  private async opening(gesture: () => Promise<unknown>): Promise<void> {
    const before = await visibleWindows()
    await gesture()
    await eventually(async () => (await visibleWindows()).some((window) => !before.includes(window)))
    // Once the app has answered, it has also finished opening the menu.
    await this.entries()
    await sleep(500)
  }
}
