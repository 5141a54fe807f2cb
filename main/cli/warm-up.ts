// With no engine, a backup's helper process would start only once the command had loaded and read the data folder.
// Started first, it loads on another core meanwhile.
import { existsSync } from 'node:fs'
import { localChannel } from '../headless/endpoint'
import { notesFolder } from '../system/paths'

const READ_SNAPSHOTS = ['snapshots', 'versions', 'restore', 'verify']

export async function warmUp(command: string | undefined, home: string): Promise<void> {
  // It is not known yet what kind of job is to run, but only a backup leaves notes.
  const mayNeedHelper = command === 'run' ? existsSync(notesFolder(home)) : READ_SNAPSHOTS.includes(command ?? '')
  if (!mayNeedHelper || existsSync(localChannel.file(home))) return
  const { helpers } = await import('../actions/backup/helpers')
  helpers.warmUp()
}
