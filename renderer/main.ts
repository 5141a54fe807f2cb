import '@fontsource-variable/inter/wght.css'
import { mount } from 'svelte'
import { guardClicks } from './lib/click-guard'
import { useLocalFormats } from './lib/format'
import { leaveComposingKeysAlone } from './lib/keys'
import './styles/tokens.css'
import './styles/base.css'
import './styles/lists.css'
import './styles/marks.css'
import Root from './Root.svelte'

useLocalFormats()
guardClicks()
leaveComposingKeysAlone()
mount(Root, { target: document.body })
// The desktop app reports a page that loaded without getting this far.
document.documentElement.toggleAttribute('data-started')
