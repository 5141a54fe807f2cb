// Works the real tray icon and its menu with the real pointer and keyboard.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { PATIENCE_MS, type Desktop } from './app'
import { geometry, screenshot, visibleWindows, xdotool } from './screen'

interface Entry {
  label: string
  selectable: boolean
  submenu?: Entry[]
}

async function clickIcon(): Promise<void> {
  const panel = await geometry((await xdotool('search', '--onlyvisible', '--class', 'trayer')).split('\n')[0]!)
  await xdotool('mousemove', panel.x + panel.width - 18, panel.y + panel.height / 2, 'click', 3)
}

/** A menu is a window with no title of its own, taller than a tooltip. */
async function openMenus(): Promise<number> {
  const untitled = await visibleWindows('^(electron|tickwheel-app|app.tickwheel.Tickwheel)$')
  const sizes = await Promise.all(untitled.map((window) => geometry(window).catch(() => ({ height: 0 }))))
  return sizes.filter(({ height }) => height > 50).length
}

/** For an app that no debugger can ask about its menu. The last item is 1. */
export async function chooseFromEnd(place: number): Promise<void> {
  await expect(async () => {
    if ((await openMenus()) === 0) await clickIcon()
    // The menu takes keys only a moment after it shows, and closes if the app replaces it meanwhile.
    await sleep(3000)
    expect(await openMenus()).toBe(1)
  }).toPass({ timeout: PATIENCE_MS })
  await xdotool('key', '--delay', 200, 'End', ...Array(place - 1).fill('Up'), 'Return')
  await expect.poll(openMenus).toBe(0)
}

export class TrayUser {
  constructor(private readonly desktop: Desktop) {}

  /** A tray cannot be read back, so this notes what the app hands to it from now on. */
  async watch(): Promise<void> {
    await this.desktop.app.evaluate(({ Tray }) => {
      const seen = (globalThis.traySeen = { menusSet: 0 })
      for (const method of ['setContextMenu', 'setImage']) {
        const original = Tray.prototype[method]
        Tray.prototype[method] = function (value) {
          seen[method] = value
          if (method === 'setContextMenu') seen.menusSet++
          return original.call(this, value)
        }
      }
    })
  }

  entries(): Promise<Entry[]> {
    return this.desktop.read(() => {
      const read = (menu) =>
        menu?.items.map((item) => ({
          label: item.checked ? `✓ ${item.label}` : item.label,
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
    return this.desktop.read(({ app, nativeImage }) =>
      ['idle', 'running', 'waiting', 'paused', 'reminder', 'failed'].find((name) => {
        const pixels = nativeImage.createFromPath(`${app.getAppPath()}/build/tray/${name}.png`).toBitmap()
        return pixels.length > 0 && globalThis.traySeen.setImage?.toBitmap().equals(pixels)
      }),
    )
  }

  /** Opens the menu with a click, and picks an item, or an item and one of its submenu, with the keys. */
  async choose(...path: RegExp[]): Promise<void> {
    // The keys count items, so it starts again if the menu was replaced under them.
    await expect(async () => {
      const version = await this.version()
      try {
        await this.select(path, await this.entries())
        screenshot(`tray-${path.at(-1)!.source.replace(/\W+/g, '')}`)
        expect(await this.version()).toBe(version)
      } catch (error) {
        for (let open = await openMenus(); open > 0; open--) await xdotool('key', 'Escape')
        throw error
      }
    }).toPass({ timeout: PATIENCE_MS })
    await xdotool('key', 'Return')
    await expect.poll(() => openMenus()).toBe(0)
  }

  private async select(path: RegExp[], entries: Entry[]): Promise<void> {
    for (const [depth, label] of path.entries()) {
      const choices = entries.filter((entry) => entry.selectable)
      const index = choices.findIndex((entry) => label.test(entry.label))
      expect(index, `${label} among ${choices.map((entry) => entry.label)}`).not.toBe(-1)
      if (depth > 0) await xdotool('key', 'Right')
      else await clickIcon()
      await expect.poll(() => openMenus(), { timeout: 20_000 }).toBe(depth + 1)
      // Once the app has answered, it has also finished opening the menu.
      await this.version()
      // A submenu opens with its first item selected.
      for (let step = depth; step <= index; step++) await xdotool('key', 'Down')
      entries = choices[index]!.submenu ?? []
    }
    await sleep(1500)
  }

  private version(): Promise<number> {
    return this.desktop.read(() => globalThis.traySeen.menusSet)
  }
}
