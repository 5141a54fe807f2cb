/** A value that only a fault in the code can leave out. That must show as an error, and not as a default's wrong result. */
export function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error('A value that must be there is missing.')
  return value
}
