import type { Action, ActionOf } from './action'

const SECRET_NAME =
  /PASS(?:WORD|WD|PHRASE)|SECRET|TOKEN|CREDENTIAL|(?:^|_)(?:PASS|PW|(?:API|ACCESS)?KEYS?)(?:_|$)|_PWD$/i

export function isSecret(action: Pick<ActionOf<'script'>, 'secret'>, name: string): boolean {
  return action.secret && Object.hasOwn(action.secret, name) ? action.secret[name] === true : SECRET_NAME.test(name)
}

function mapVariables(action: Action, change: (name: string, value: string | null) => string | null): Action {
  if (action.kind !== 'script' || !action.env) return action
  const entries = Object.entries(action.env).map(([name, value]) => [name, change(name, value)] as const)
  return { ...action, env: Object.fromEntries(entries) }
}

/** The action as listings and exports show it. */
export function withoutSecrets(action: Action): Action {
  return mapVariables(action, (name, value) => (isSecret(action as ActionOf<'script'>, name) ? null : value))
}

/** Fills each `null` with the value that the stored action has. */
export function withStoredSecrets(action: Action, stored: Action | undefined): Action {
  const known = new Map(Object.entries((stored?.kind === 'script' && stored.env) || {}))
  return mapVariables(action, (name, value) => value ?? known.get(name) ?? null)
}
