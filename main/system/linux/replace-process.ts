import { nativeLibrary } from '../native'

const libc = nativeLibrary(null, { execve: 'int str str* str*' })

/** Becomes another program under the same process id, so that signals sent to this one reach it. */
export function replaceProcess(program: string, args: string[], env: NodeJS.ProcessEnv): never {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
  libc().execve(program, [program, ...args, null], [...variables, null])
  throw new Error(`${program} could not be started.`)
}
