/* eslint-disable svelte/prefer-svelte-reactivity -- parameters are parsed afresh from the hash, and never changed */
let hash = $state(location.hash)
addEventListener('hashchange', () => (hash = location.hash))

/** `#/history?job=ID` has the view `history` and the parameter `job`. */
export const route = {
  get view(): string {
    return /^#\/(\w+)/.exec(hash)?.[1] ?? 'today'
  },
  get params(): URLSearchParams {
    return new URLSearchParams(hash.split('?')[1])
  },
}

export function routeTo(view: string, params: Record<string, string | undefined> = {}): string {
  const query = String(
    new URLSearchParams(Object.entries(params).filter((pair): pair is [string, string] => !!pair[1])),
  )
  return `#/${view}${query && `?${query}`}`
}

/** With `replace`, Back does not return to the route that is left. */
export function navigate(to: string, replace: boolean = false): void {
  if (replace) history.replaceState(null, '', to)
  else location.hash = to
  hash = location.hash
}
