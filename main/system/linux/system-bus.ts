// Asks the system's services over D-Bus. gdbus prints each answer as a tuple in GVariant's text form.
import { outputOf } from '../programs'

export interface BusObject {
  service: string
  path: string
}

/** Rejects where the service is not running. */
export function callOn({ service, path }: BusObject, method: string, ...args: string[]): Promise<string> {
  return outputOf([
    'gdbus',
    ['call', '--system', '--dest', service, '--object-path', path, '--method', method, ...args],
  ])
}

/** The value as it is printed, such as `uint32 70`, `true` or `[objectpath '/a', '/b']`. */
export async function propertyOf(object: BusObject, inInterface: string, name: string): Promise<string> {
  const answer = await callOn(object, 'org.freedesktop.DBus.Properties.Get', inInterface, name)
  return answer.replace(/^\(<|>,\)\s*$/g, '')
}

export function numberIn(value: string): number {
  return Number(value.split(' ').at(-1))
}

export function pathsIn(value: string): string[] {
  return value.match(/(?<=')\/[\w/]+(?=')/g) ?? []
}
