// Each timer or path unit, with the service that it starts, becomes one job.
import { msg, type Text } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { ImportFile } from '../../../shared/transfer'
import { maskedText } from '../inline-secrets'
import { invalidItem, type FileItem, type Reader, type Reading, type ReadOptions } from '../reader'
import { SERVICE_MATCHING, serviceItem, serviceReading, switchOffWith } from '../services/service-job'
import { quoted } from '../services/shell-words'
import { dropIns, findUnits, namesFor, unitBeside, unitsIn, type UnitText } from './files'
import { readService } from './service'
import { pathTriggers, timerTriggers } from './triggers'
import { Unit, type Setting } from './unit'
import { specifiersOf, type Specifiers } from './values'

const hasSection = ({ settings }: UnitText, ...names: string[]): boolean =>
  settings.some(({ section }) => names.includes(section))

function serviceOf(
  name: string | undefined,
  trigger: UnitText,
  units: UnitText[],
  { file, files }: ReadOptions,
): Setting[] {
  // A pasted text may hold a timer and a service with nothing between them.
  if (hasSection(trigger, 'Service')) return []
  const services = units.filter((unit) => hasSection(unit, 'Service'))
  const isOnlyPair = services.length === 1 && units.length === 2 && !(name && services[0]?.name)
  const inText = isOnlyPair ? services[0] : services.find((unit) => name && namesFor(name).includes(unit.name ?? ''))
  const settings = inText?.settings ?? (name === undefined ? undefined : unitBeside(name, file, files))
  if (settings) return [...settings, ...dropIns(name, file)]
  throw new InvalidInput(
    name
      ? msg('Its service {name} was not found. Keep it in the same folder, or choose or paste both files together.', {
          name,
        })
      : msg('Its service is missing. Choose or paste both files together.'),
  )
}

/** A description is only a name, so a specifier that has no value here stays as it is. */
function descriptionIn(settings: Setting[], specifiers: Specifiers): string | undefined {
  const written = new Unit(settings).last('Unit', 'Description')
  try {
    return written && specifiers(written)
  } catch {
    return written
  }
}

function howToSwitchOff(unit: string | undefined, { path, isSwitchedOff }: ImportFile): Text[] {
  if (!unit || isSwitchedOff) return []
  const systemctl = path?.includes('/systemd/system/') ? 'sudo systemctl' : 'systemctl --user'
  return [switchOffWith(`${systemctl} disable --now ${quoted(unit)}`)]
}

function readTrigger(text: UnitText, units: UnitText[], options: ReadOptions): FileItem {
  const { file, home } = options
  const own = [...text.settings, ...dropIns(text.name, file)]
  const section = hasSection(text, 'Timer') ? 'Timer' : 'Path'
  const ownSpecifiers = specifiersOf(text.name, home)
  const serviceName = new Unit(own).last(section, 'Unit', ownSpecifiers) ?? text.name?.replace(/\.\w+$/, '.service')
  if (serviceName && !serviceName.endsWith('.service'))
    throw new InvalidInput(msg('It starts {name}, which is no service.', { name: serviceName }))
  const service = serviceOf(serviceName, text, units, options)
  const specifiers = specifiersOf(serviceName, home)

  // The two are read as one, since a condition on either holds the job back.
  const unit = new Unit([...own, ...service].filter(({ key }) => key !== 'Description' && key !== 'Unit'))
  const { schedules, missed, notes } = section === 'Timer' ? timerTriggers(unit) : pathTriggers(unit, ownSpecifiers)
  const run = readService(unit, specifiers)
  const name =
    descriptionIn(own, ownSpecifiers) ??
    descriptionIn(service, specifiers) ??
    text.name?.replace(/\.\w+$/, '') ??
    maskedText(unit.last('Service', 'ExecStart') ?? '').slice(0, 60)
  return serviceItem(text.line, {
    key: `systemd ${text.name ?? name}`,
    schedules,
    fields: { name, enabled: file.isSwitchedOff ? false : undefined, missed, ...run.fields },
    programs: run.programs,
    dropped: [...unit.dropped(), ...run.dropped],
    notes: [...notes, ...run.notes, ...howToSwitchOff(text.name, file)],
  })
}

function read(bytes: Buffer, options: ReadOptions): Reading {
  const units = unitsIn(bytes, options.file.name)
  const triggers = units.filter((unit) => hasSection(unit, 'Timer', 'Path'))
  if (triggers.length === 0 && !options.files.some(({ name }) => /\.(?:timer|path)$/.test(name ?? '')))
    throw new InvalidInput(msg('This unit has no [Timer] or [Path]. Import the .timer or .path file that starts it.'))
  const items = triggers.map((unit) => {
    try {
      return readTrigger(unit, units, options)
    } catch (error) {
      return invalidItem(unit.line, unit.name ?? msg('Timer'), error)
    }
  })
  return serviceReading('systemd', items)
}

export const systemdReader: Reader = {
  recognises: (start) => /^[ \t]*\[(?:Unit|Timer|Path|Service)\][ \t]*$/m.test(start),
  read,
  ...SERVICE_MATCHING,
  findInstalled: findUnits,
}
