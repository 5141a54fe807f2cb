import { delimiter } from 'node:path'

/** Set by Electron, by Chromium, by an AppImage's launcher, or for a run that this process is itself part of. */
const HOST_VARIABLE =
  /^(?:ELECTRON_.*|CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP|APPIMAGE.*|TICKWHEEL_(?:JOB|RUN|ATTEMPT|DUE|OUTCOME|CHANGES|SHARD.*|LEADER.*))$/
const APPIMAGE_VARIABLE = /^(?:APPDIR|ARGV0|OWD)$/
/** Chromium sets these for itself, over whatever the session had. Programs do well without them. */
const CHROMIUM_VARIABLE = /^(?:GDK_BACKEND|NO_AT_BRIDGE|FC_FONTATIONS)$/
/** `npm start` would otherwise point every npm and nvm in a script at Tickwheel's own package. */
const NPM_VARIABLE = /^(?:npm_.*|INIT_CWD)$/

export type Environment = Record<string, string>

/** This process's environment as the user's session had it, for any program that Tickwheel starts. */
export function childEnvironment(
  own: NodeJS.ProcessEnv = process.env,
  inElectron: boolean = 'electron' in process.versions,
): Environment {
  const mount = own.APPDIR && own.APPIMAGE ? own.APPDIR : undefined
  const environment: Environment = {}
  for (const [name, value = ''] of Object.entries(own)) {
    if (HOST_VARIABLE.test(name) || (mount && APPIMAGE_VARIABLE.test(name))) continue
    if (inElectron && (CHROMIUM_VARIABLE.test(name) || value.endsWith('vk_swiftshader_icd.json'))) continue
    if (own.npm_lifecycle_event && NPM_VARIABLE.test(name)) continue
    if (mount && value.includes(mount)) {
      const kept = value.split(delimiter).filter((entry) => entry && !`${entry}/`.startsWith(`${mount}/`))
      if (kept.length > 0) environment[name] = kept.join(delimiter)
    } else environment[name] = value
  }
  if (own.ORIGINAL_XDG_CURRENT_DESKTOP) environment.XDG_CURRENT_DESKTOP = own.ORIGINAL_XDG_CURRENT_DESKTOP
  if (environment.XDG_CURRENT_DESKTOP === 'undefined') delete environment.XDG_CURRENT_DESKTOP
  return environment
}
