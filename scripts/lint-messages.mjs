// Two ESLint rules. `validMessages`: each call of msg() or t() has a literal id in valid ICU syntax, and gives the values that the id names.
// `noBareText`: no sentence stands outside such a call, where it could not be translated.
import { parse, TYPE } from '@formatjs/icu-messageformat-parser'

export function valueNames(elements) {
  return elements.flatMap(({ type, value, options = {} }) =>
    type === TYPE.literal || type === TYPE.pound
      ? []
      : [value, ...Object.values(options).flatMap((option) => valueNames(option.value))],
  )
}

function problemOf([id, values]) {
  const text = id?.type === 'TemplateLiteral' && id.expressions.length === 0 ? id.quasis[0].value.cooked : id?.value
  if (typeof text !== 'string') return 'The id must be a literal, so that translators can find it.'
  let named
  try {
    named = valueNames(parse(text, { ignoreTag: true }))
  } catch (error) {
    return `The id is not valid ICU syntax: ${error.message}.`
  }
  const properties = values ? values.properties : []
  // Values that come from a variable or a spread cannot be checked here.
  if (!properties?.every(({ key }) => key)) return undefined
  const given = properties.map(({ key }) => key.name ?? key.value)
  const missing = named.find((name) => !given.includes(name))
  const unused = given.find((name) => !named.includes(name))
  if (missing) return `No value is given for {${missing}}.`
  return unused && `The id does not use the value "${unused}". An apostrophe before a brace makes it plain text.`
}

export const validMessages = {
  create: (context) => ({
    'CallExpression[callee.name=/^(msg|t)$/]'(node) {
      const message = problemOf(node.arguments)
      if (message) context.report({ node, message })
    },
  }),
}

/** Two words of which the first has a capital, or three in lower case. § is a value in a template. */
const PROSE = /(?:^|[.?!] )[A-Z][a-z]+ [a-z§]|^[a-z§]+ [a-z]+ [a-z]+|^[a-z]+ [a-z]+ §$/
/** Under these names, as attributes or as properties, even one word is shown. */
const SHOWN = /^(?:aria-label|alt|label|title|placeholder|hint|description|about|detail|message|reason|summary)$/
/** These are the same in every language. */
const NAMES = /^(?:Bearer|Basic|Ctrl) §$|^\W*(?:Tickwheel|Android|Bark|Discord|Telegram|Unknown system error -\d+)$/
const UNSHOWN_CALLS = ['msg', 't', 'Error', 'RangeError', 'TypeError', 'Response']

/** A message's id, an example of a command, a C function's types, or an error that only a programmer can cause. */
function isExempt({ parent }, text) {
  if (parent.parent?.parent?.callee?.name === 'nativeLibrary') return true
  return text.startsWith('tickwheel ') || NAMES.test(text) || UNSHOWN_CALLS.includes(parent.callee?.name)
}

function isShownWord({ parent }, text) {
  return parent.type === 'Property' && SHOWN.test(parent.key.name) && /^[A-Z][a-z]{2}/.test(text)
}

export const noBareText = {
  create(context) {
    const report = (node) => context.report({ node, message: 'Put this text in msg() or t().' })
    const check = (node, text) => (PROSE.test(text) || isShownWord(node, text)) && !isExempt(node, text) && report(node)
    return {
      Literal: (node) => typeof node.value === 'string' && check(node, node.value),
      TemplateLiteral: (node) => check(node, node.quasis.map(({ value }) => value.cooked).join('§')),
      ':not(SvelteStyleElement) > SvelteText': (node) =>
        /[A-Za-z]{2}/.test(node.value) && !NAMES.test(node.value) && report(node),
      'SvelteAttribute > SvelteLiteral': (node) =>
        SHOWN.test(node.parent.key.name) && /[A-Z][a-z]{2}/.test(node.value) && report(node),
    }
  },
}
