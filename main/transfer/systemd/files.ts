// Where a unit's text comes from: the files of the import, the folder of the one that was given, or this computer.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { msg } from '../../../shared/messages/text'
import { InvalidInput, textOf } from '../../../shared/problem'
import type { ImportFile } from '../../../shared/transfer'
import { ifMissing } from '../../system/files'
import { bytesOf, decoded } from '../file'
import { namesIn } from '../services/folders'
import { checkServiceFileSize } from '../services/service-job'
import { parseUnit, type Setting } from './unit'

export interface UnitText {
  name?: string
  line: number
  settings: Setting[]
}

/** `systemctl cat` puts this above each file that it prints. A drop-in's path has its unit's name as a folder. */
const HEADER = /^# \/(?:.*\/)?([^/\s]+\.(?:timer|service|path))(?:\.d\/[^/\s]+)?[ \t]*$/
const TRIGGER_NAME = /\.(?:timer|path)$/

function textOfUnit(bytes: Buffer): string {
  checkServiceFileSize(bytes)
  return decoded(bytes)
}

/** The units in one text. It has several if it is the output of `systemctl cat`, or a timer pasted with its service. */
export function unitsIn(bytes: Buffer, fileName: string | undefined): UnitText[] {
  const lines = textOfUnit(bytes).split(/\r\r?\n|[\r\n]/)
  const starts: { name?: string; index: number }[] = [
    { name: /\.(?:timer|service|path)$/.test(fileName ?? '') ? fileName : undefined, index: 0 },
  ]
  let hasSection = false
  let hasBody = false
  for (const [index, line] of lines.entries()) {
    const name = HEADER.exec(line)?.[1]
    const section = /^\s*\[(Unit|Timer|Path|Service)\]\s*$/.exec(line)?.[1]
    const isUnnamed = starts.at(-1)?.name === undefined
    if (name && (hasSection || isUnnamed)) starts.push({ name, index })
    else if (section && hasBody && isUnnamed) starts.push({ index })
    else if (!section) continue
    hasSection = section !== undefined
    hasBody = hasSection && section !== 'Unit'
  }
  const units: UnitText[] = []
  for (const [position, { name, index }] of starts.entries()) {
    const settings = parseUnit(lines.slice(index, starts[position + 1]?.index).join('\n'), index + 1)
    const previous = units.at(-1)
    if (name && previous?.name === name) previous.settings = previous.settings.concat(settings)
    else if (settings[0]) units.push({ name, line: settings[0].line, settings })
  }
  return units
}

/** `backup@home.service`, and then its template `backup@.service`. */
export function namesFor(name: string): string[] {
  return [...new Set([name, name.replace(/@.*(?=\.\w+$)/, '@')])]
}

function settingsOnDisk(path: string): Setting[] {
  try {
    return parseUnit(textOfUnit(readFileSync(path)))
  } catch (error) {
    throw new InvalidInput(msg('{file} cannot be read: {cause}', { file: path, cause: textOf(error) }))
  }
}

/** The settings of the unit's drop-ins, such as NAME.d/override.conf, in the order in which they apply. */
export function dropIns(name: string | undefined, { path }: ImportFile): Setting[] {
  if (!name || !path) return []
  const folders = namesFor(name)
    .map((each) => join(dirname(path), `${each}.d`))
    .filter((folder) => existsSync(folder))
  const files = folders
    .toReversed()
    .flatMap((folder) => readdirSync(folder).map((file) => [file, join(folder, file)] as const))
  return [...new Map(files)]
    .filter(([file]) => file.endsWith('.conf'))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, file]) => settingsOnDisk(file))
}

/** The unit of that name among the files of the import, or else in the folder of `file`. */
export function unitBeside(name: string, file: ImportFile, files: ImportFile[]): Setting[] | undefined {
  for (const each of namesFor(name)) {
    const given = files.find((other) => other.name === each)
    if (given) return parseUnit(textOfUnit(bytesOf(given.base64)))
    const path = file.path && join(dirname(file.path), basename(each))
    if (path && existsSync(path)) return settingsOnDisk(path)
  }
  return undefined
}

/** The user's own timers and path units. One that no target wants is switched off. */
export async function findUnits(home: string): Promise<ImportFile[]> {
  const { XDG_CONFIG_HOME: config, XDG_DATA_HOME: data } = process.env
  const configured = join(config || join(home, '.config'), 'systemd/user')
  const folders = [configured, join(data || join(home, '.local/share'), 'systemd/user')]
  const wanted = new Set<string>()
  for (const name of await namesIn(configured))
    if (name.endsWith('.wants')) for (const unit of await namesIn(join(configured, name))) wanted.add(unit)

  const files = new Map<string, ImportFile>()
  for (const folder of folders) {
    const names = (await namesIn(folder)).filter((name) => !name.includes('@.'))
    for (const name of [...names, ...wanted].filter((each) => TRIGGER_NAME.test(each))) {
      const source = namesFor(name)
        .map((each) => join(folder, each))
        .find((path) => existsSync(path))
      const base64 = source && !files.has(name) && (await readFile(source, 'base64').catch(ifMissing('')))
      if (base64) files.set(name, { base64, name, path: join(folder, name), isSwitchedOff: !wanted.has(name) })
    }
  }
  return [...files.values()]
}
