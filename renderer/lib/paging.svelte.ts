/** The page that a list is on. It returns to the first whenever what `filter` reads has changed. */
export class Paging {
  offset: number

  constructor(
    readonly limit: number,
    filter: () => unknown = () => {},
  ) {
    const key = $derived(JSON.stringify(filter()))
    this.offset = $derived((void key, 0))
  }

  get range(): { offset: number; limit: number } {
    return { offset: this.offset, limit: this.limit }
  }
}
