import { spawnSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import which from 'which'
import { scratchProduct } from '../support/scratch-product'

/** The least of what electron-builder puts around our macros. */
const frame = (macros) => `
Unicode true
OutFile "tickwheel.exe"
InstallDir "$LOCALAPPDATA\\Programs\\Tickwheel"
RequestExecutionLevel user
!include LogicLib.nsh
!define APP_ID "app.tickwheel.Tickwheel"
!define isUpdated '"$0" == "updated"'
!include "${macros}"
Section
  !insertmacro customInstall
  WriteUninstaller "$INSTDIR\\Uninstall.exe"
SectionEnd
Section Uninstall
  !insertmacro customUnInstall
SectionEnd
`

test.runIf(which.sync('makensis', { nothrow: true }))(
  "the Windows installer's own steps compile with no warning",
  () => {
    const { folder } = scratchProduct()
    writeFileSync(join(folder, 'setup.nsi'), frame(resolve('build/installer.nsh')))
    const { status, stdout, stderr } = spawnSync('makensis', ['-WX', '-V2', 'setup.nsi'], {
      cwd: folder,
      encoding: 'utf8',
    })
    expect({ status, said: stdout + stderr }).toEqual({ status: 0, said: '' })
    expect(existsSync(join(folder, 'tickwheel.exe'))).toBe(true)
  },
)
