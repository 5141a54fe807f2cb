import type { ActionOf } from '../../shared/action'

export interface Template {
  name: string
  about: string
  destinationLabel: string
  action(source: string, destination: string): ActionOf<'script'>
}

/** One word for the shell, whatever it holds. A leading `~` stays outside the quotes, so that it is expanded. */
function shellPath(path: string): string {
  const [, home = '', rest = ''] = /^(~\/|~$)?(.*)$/s.exec(path.startsWith('-') ? `./${path}` : path) ?? []
  return home + (/^[\w./-]*$/.test(rest) ? rest : `'${rest.replaceAll("'", `'\\''`)}'`)
}

/** Each tool has an exit status for "done, but some files were left out". It is set as a warning, not a failure. */
export const TEMPLATES: Template[] = [
  {
    name: 'rsync',
    about: 'Copies the folder and deletes nothing. Exit status 24, for files that vanished meanwhile, is a warning.',
    destinationLabel: 'Copy it into',
    action: (source, destination) => ({
      kind: 'script',
      command: `rsync --archive --stats ${shellPath(source.replace(/(?<=.)\/+$/, ''))} ${shellPath(destination)}`,
      warningExitCodes: [24],
    }),
  },
  {
    name: 'restic',
    about:
      'Adds a snapshot to a repository made with “restic init”. Exit status 3, for unreadable files, is a warning.',
    destinationLabel: 'Repository',
    action: (source, destination) => ({
      kind: 'script',
      command: `restic --repo ${shellPath(destination)} backup ${shellPath(source)}`,
      env: { RESTIC_PASSWORD: '' },
      warningExitCodes: [3],
    }),
  },
  {
    name: 'borg',
    about:
      'Adds an archive to a Borg 1 repository made with “borg init”. Exit status 1, Borg’s own warning, is a warning.',
    destinationLabel: 'Repository',
    action: (source, destination) => ({
      kind: 'script',
      command: `borg create --stats ${shellPath(destination)}'::{hostname}-{now}' ${shellPath(source)}`,
      env: { BORG_PASSPHRASE: '' },
      warningExitCodes: [1],
    }),
  },
]
