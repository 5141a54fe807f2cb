/** History stores a message by its wording. These earlier wordings are shown, and translated, as the present ones. */
export const REWORDED = new Map([
  ['Waiting for a free worker.', 'Waiting for its turn.'],
  ['This job skips missed slots.', 'This job does not make up for missed times.'],
  ['You skipped this slot.', 'You skipped this time.'],
  [
    'A later slot came due at the same wake, and one run serves both.',
    'It was due again at once, and one run serves both times.',
  ],
  [
    'The next slot came before this retry, and took its place.',
    'The next run came before this retry, and took its place.',
  ],
  [
    'The clock was wrong, and has been set back to before this slot.',
    'The clock was wrong, and has been set back to before this was due.',
  ],
  [
    '{reason} (and {more, plural, one {# more slot} other {# more slots}})',
    '{reason} (and {more, plural, one {# more time} other {# more times}})',
  ],
])
