/**
 * Building rows is most of what a search costs, so a new question refills the rows that are there, by position.
 * While the question stays the same each job keeps its row, so focus or an open menu never passes to another job.
 */
export function keyedRows<Item extends { id: string }>(): (items: Item[], question: string) => [string, Item][] {
  let lastQuestion: string | undefined
  let keys = new Map<string, string>()
  return (items, question) => {
    if (question !== lastQuestion) keys = new Map(items.map(({ id }, position) => [id, `row ${position}`]))
    lastQuestion = question
    return items.map((item) => [keys.get(item.id) ?? `job ${item.id}`, item])
  }
}
