/** Results by key. It starts afresh when full, so that a preview of every keystroke cannot grow it for ever. */
export class Cache<Key, Value> {
  private readonly values = new Map<Key, Value>()

  constructor(private readonly capacity: number = 5000) {}

  get(key: Key, make: () => Value): Value {
    let value = this.values.get(key)
    if (value === undefined) {
      value = make()
      if (this.values.size >= this.capacity) this.values.clear()
      this.values.set(key, value)
    }
    return value
  }
}
