import '@fontsource-variable/inter/wght.css'
import { mount } from 'svelte'
import './styles/tokens.css'
import './styles/base.css'
import './styles/lists.css'
import './styles/marks.css'
import Root from './Root.svelte'

mount(Root, { target: document.body })
