import { join } from 'node:path'
import { replaceProcess } from '../system/linux/replace-process'

/** The same as `appId` in electron-builder.yml and `desktopName` in package.json. */
export const APP_ID = 'app.tickwheel.Tickwheel'

const DATA_FOLDER = '--data-folder='
// AppImage's launcher puts this first on systems with no user namespaces.
const withoutLaunchersFlag = (args: string[]): string[] => (args[0] === '--no-sandbox' ? args.slice(1) : args)

export interface Launch {
  /** Start with no window. */
  hidden: boolean
  /** Open quick entry, for desktops that bind keys to commands themselves. */
  quick: boolean
  dataFolder?: string
  /** The arguments are meant for the `tickwheel` command. */
  isCommand: boolean
}

export function readArguments(args: string[]): Launch {
  return {
    hidden: args.includes('--hidden'),
    quick: args.includes('--quick'),
    dataFolder: args.find((arg) => arg.startsWith(DATA_FOLDER))?.slice(DATA_FOLDER.length),
    isCommand: /^([a-z]+|--help|--version|--json|-h|-V)$/.test(withoutLaunchersFlag(args)[0] ?? ''),
  }
}

/** A login item carries no variables, so a data folder of the user's own travels as an argument. */
export function loginArguments(ownDataFolder: string | undefined): string[] {
  return ownDataFolder ? ['--hidden', DATA_FOLDER + ownDataFolder] : ['--hidden']
}

/** An AppImage is one file with one entry, which therefore also has to be the `tickwheel` command. */
export function handOverToCommandLine(): never {
  const args = [join(__dirname, 'cli.cjs'), ...withoutLaunchersFlag(process.argv.slice(1))]
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  return replaceProcess(process.execPath, args, env)
}
