import type { TypedLine, WordChoice } from '../../shared/phrase'
import { carriedChoices } from './choices'

/** A line that is being typed, with what the user has decided about it. */
export class Draft {
  text = $state('')
  choices = $state.raw<WordChoice[]>([])
  answers = $state.raw<string[]>([])
  /** The other reading of `run NAME`, if the user chose it. */
  reading = $state<TypedLine['reading']>()
  /** Lines that were pasted with this one. Each has its turn in the field. */
  waiting = $state.raw<string[]>([])

  get request(): TypedLine {
    return { text: this.text, choices: this.choices, answers: this.answers, reading: this.reading }
  }

  edit(text: string): void {
    this.choices = carriedChoices(this.choices, this.text, text)
    this.answers = []
    this.text = text
    // The choice lapses once the line may have only one reading.
    if (this.reading === 'run' || !/run\s/i.test(text)) this.reading = undefined
  }

  /** Empties the field, or fills it with the next pasted line. */
  moveOn(): void {
    const [next = '', ...rest] = this.waiting
    this.edit('')
    this.text = next
    this.waiting = rest
  }
}

/** The main window's line. It is kept here so that it outlives the view that shows it. */
export const windowDraft = new Draft()
