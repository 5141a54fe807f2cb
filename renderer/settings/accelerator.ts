type Keys = Pick<KeyboardEvent, 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey' | 'key'>

const NAMED_KEY = /^(?:F\d\d?|Space|Enter|Backspace|Delete|Insert|Home|End|PageUp|PageDown)$/

function keyName({ code, key }: Keys): string | undefined {
  if (NAMED_KEY.test(code)) return code
  // The letter that was typed comes first, since layouts move letters; Alt and Shift can turn it into a symbol.
  if (/^[a-z]$/i.test(key)) return key.toUpperCase()
  return /^(?:Key|Digit|Arrow)(\w+)$/.exec(code)?.[1] ?? /^[,.;'/\\[\]=`-]$/.exec(key)?.[0]
}

/** The keys as an Electron accelerator; `undefined` for those that would take ordinary typing from other programs. */
export function acceleratorOf(keys: Keys, isMac: boolean): string | undefined {
  const name = keyName(keys)
  if (!name || !(keys.ctrlKey || keys.metaKey || keys.altKey || /^F\d/.test(name))) return undefined
  return [
    (isMac ? keys.metaKey : keys.ctrlKey) && 'CommandOrControl',
    isMac ? keys.ctrlKey && 'Control' : keys.metaKey && 'Super',
    keys.altKey && 'Alt',
    keys.shiftKey && 'Shift',
    name,
  ]
    .filter(Boolean)
    .join('+')
}
