// A password that is typed into a command is stored in clear, and an export has to guess at it. So the user is asked.
import type { JobInput } from '../../shared/job'
import { msg, type Text } from '../../shared/messages/text'
import { system } from '../system/system'
import { maskedText } from '../transfer/inline-secrets'
import { typedSecrets, withSecretsMoved } from '../transfer/typed-secrets/move'
import type { Handlers } from './context'

/** What a save says of a command that has gained a password. */
export function typedSecretNotes({ action }: JobInput, before: JobInput | undefined): Text[] {
  if (action.kind !== 'script') return []
  const known = before?.action.kind === 'script' ? typedSecrets(before.action) : []
  if (typedSecrets(action).every((secret) => known.includes(secret))) return []
  return [
    msg(
      'The command seems to hold a password. Move it to a variable or mark it as none: in the editor, or with "tickwheel typed-secrets".',
    ),
  ]
}

export const typedSecretHandlers: Handlers<'jobs.typedSecrets'> = {
  'jobs.typedSecrets'(_context, { name, action }) {
    const words = action.kind === 'script' ? typedSecrets(action) : []
    if (action.kind !== 'script' || words.length === 0) return { words }
    const moved = withSecretsMoved(action, action.shell ?? system.shells.userShell())
    return {
      words,
      // A job that was typed as one line is named after its command.
      moved: moved && { name: maskedText(name), action: moved },
      marked: { name, action: { ...action, notSecret: [...(action.notSecret ?? []), ...new Set(words)] } },
    }
  },
}
