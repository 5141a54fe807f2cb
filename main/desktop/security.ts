// Every rule about what a page may load, open and ask for.
import { readFile } from 'node:fs/promises'
import { extname, join, sep } from 'node:path'
import { app, protocol, session, type WebFrameMain, type WebPreferences } from 'electron'
import { CONTENT_POLICY } from '../headless/content-policy'

const SCHEME = 'tickwheel'
const DIST = join(__dirname, '..')
const PAGES = join(DIST, 'renderer')
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
}

/** `npm run dev` names its hot-reloading server. An installed app never listens to that. */
export const PAGE_URL = (!app.isPackaged && process.env.TICKWHEEL_DEV_URL) || `${SCHEME}://app/index.html`

export const WEB_PREFERENCES: WebPreferences = {
  preload: join(DIST, 'preload', 'preload.cjs'),
  contextIsolation: true,
  sandbox: true,
  nodeIntegration: false,
  webviewTag: false,
  spellcheck: false,
  devTools: !app.isPackaged,
}

const isOurPage = (url: string): boolean => url.split('#', 1)[0] === PAGE_URL

export function isTrusted(frame: WebFrameMain | null): boolean {
  return frame !== null && frame.parent === null && isOurPage(frame.url)
}

/** Call before the app is ready. */
export function lockDown(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ])
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.on('will-frame-navigate', (event) => {
      const isReload = event.isMainFrame && isOurPage(event.url)
      if (!isReload) event.preventDefault()
    })
  })
}

async function page(request: Request): Promise<Response> {
  const { host, pathname } = new URL(request.url)
  // The path is not decoded: no built file has a name that needs it.
  const file = join(PAGES, pathname)
  const type = TYPES[extname(file)]
  const isOurs = host === 'app' && file.startsWith(PAGES + sep)
  const body = isOurs && type ? await readFile(file).catch(() => undefined) : undefined
  if (!body || !type) return new Response('Not found', { status: 404 })
  return new Response(body, {
    headers: { 'Content-Type': type, 'Content-Security-Policy': CONTENT_POLICY, 'X-Content-Type-Options': 'nosniff' },
  })
}

/** Call once the app is ready. */
export function servePages(): void {
  protocol.handle(SCHEME, page)
  // Copy buttons need this one. Nothing may read the clipboard.
  const isGranted = (permission: string): boolean => permission === 'clipboard-sanitized-write'
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isGranted(permission)))
  session.defaultSession.setPermissionCheckHandler((_contents, permission) => isGranted(permission))
  // With a language set, Chromium downloads its dictionary.
  session.defaultSession.setSpellCheckerLanguages([])
}
