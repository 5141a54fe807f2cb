// A browser is started on this owner-only file, since an address on its command line would show in the process list.
import { readFile, rm, writeFile } from 'node:fs/promises'
import { redirectFile } from '../system/paths'

export async function writeRedirect(home: string, windowUrl: string): Promise<void> {
  const page = `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url=${windowUrl}">
<title>Tickwheel</title>
<a href="${windowUrl}">Open Tickwheel</a>
`
  // A file that is already there would keep its own mode.
  await removeRedirect(home)
  await writeFile(redirectFile(home), page, { mode: 0o600, flag: 'wx' })
}

export async function readRedirect(home: string): Promise<string | undefined> {
  const page = await readFile(redirectFile(home), 'utf8').catch(() => '')
  return /href="(.*?)"/.exec(page)?.[1]
}

/** One that cannot be removed holds only a dead token. */
export function removeRedirect(home: string): Promise<void> {
  return rm(redirectFile(home), { force: true }).catch(() => {})
}
