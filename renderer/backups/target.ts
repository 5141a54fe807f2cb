import type { Input } from '../../shared/api'
import { t } from '../../shared/messages/say'

/** A job, or a folder or server with the variables that open it. */
export type Target = Input<'backups.snapshots'>

/** What a kind of server calls the two parts of its login. */
export function loginLabels(scheme: string | undefined): [name: string, password: string] {
  return scheme === 's3'
    ? [t('Access key ID'), t('Secret access key')]
    : [t('User name on the server'), t('Password for the server')]
}
