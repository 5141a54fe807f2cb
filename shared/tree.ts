// Reads and writes a job's fields by their dotted paths, such as `retry.times`.

type Tree = Record<string, unknown>

/** An array of keys, where one of them may hold a dot, as a variable's name can. */
type Path = string | readonly string[]

const keysOf = (path: Path): readonly string[] => (typeof path === 'string' ? path.split('.') : path)

export function valueAt(tree: object, path: Path): unknown {
  return keysOf(path).reduce<unknown>((parent, key) => (parent as Tree | undefined)?.[key], tree)
}

/** A copy with that field replaced. It shares all else with the tree that is given. */
export function withValueAt<Given extends object>(tree: Given, path: Path, value: unknown): Given {
  const [key = '', ...rest] = keysOf(path)
  return { ...tree, [key]: rest.length > 0 ? withValueAt((tree as Tree)[key] ?? {}, rest, value) : value }
}

/** Changes the tree in place. `undefined` removes the field, and any group of fields that this leaves empty. */
export function setAt(tree: object, path: Path, value: unknown): void {
  const fields = tree as Tree
  const [key = '', ...rest] = keysOf(path)
  if (rest.length > 0) {
    fields[key] ??= {}
    // Read back, because a reactive tree stores a proxy in place of the object that it was given.
    const group = fields[key] as Tree
    setAt(group, rest, value)
    if (Object.keys(group).length === 0) delete fields[key]
  } else if (value === undefined) delete fields[key]
  else fields[key] = value
}
