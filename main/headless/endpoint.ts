import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  type Stats,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { msg } from '../../shared/messages/text'
import { Failure, textOf } from '../../shared/problem'
import { hasCode, OWNER_FILE, replaceFile } from '../system/files'
import { pipeFile } from '../system/paths'

/** Where the engine listens, and what each side says first to prove itself to the other. */
export interface Endpoint {
  address: string
  clientKey?: string
  serverKey?: string
}

/** A way for the owner of a data folder, and nobody else, to reach its engine. */
export interface Channel {
  /** Replaces whatever an earlier engine left. */
  publish(home: string, listen: (endpoint: Endpoint) => Promise<void>): Promise<void>
  /** `undefined` where nothing is published. */
  find<T>(home: string, connect: (endpoint: Endpoint) => Promise<T>): Promise<T | undefined>
  /** The file that `publish` makes. */
  file(home: string): string
}

const SOCKET_NAME = 'engine.sock'
/** The limit of macOS. Linux allows four more, and both cut a longer path short without a word. */
const MAX_SOCKET_PATH_BYTES = 103

function statsOf(file: string): Stats | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false })
  } catch (error) {
    const cause = hasCode(error, 'ENOTDIR')
      ? msg('it is not a folder')
      : hasCode(error, 'EACCES')
        ? msg('permission is denied')
        : textOf(error)
    throw new Failure(msg('The data folder {home} cannot be used: {cause}.', { home: dirname(file), cause }))
  }
}

/** A long path is reached through a link that lasts for one call, so the socket itself stays in the private folder. */
async function withShortPath<T>(home: string, use: (endpoint: Endpoint) => Promise<T>): Promise<T> {
  const address = join(home, SOCKET_NAME)
  if (Buffer.byteLength(address) <= MAX_SOCKET_PATH_BYTES) return use({ address })
  // Not os.tmpdir(), which may be long too.
  const folder = mkdtempSync('/tmp/tickwheel-')
  const link = join(folder, 'home')
  symlinkSync(home, link)
  try {
    return await use({ address: join(link, SOCKET_NAME) })
  } finally {
    unlinkSync(link)
    rmdirSync(folder)
  }
}

/** File permissions keep other users out, so no keys are needed. */
export const unixSocket: Channel = {
  file: (home) => join(home, SOCKET_NAME),
  async publish(home, listen) {
    rmSync(this.file(home), { force: true })
    await withShortPath(home, listen)
    chmodSync(this.file(home), OWNER_FILE)
  },
  async find(home, connect) {
    const stats = statsOf(this.file(home))
    if (!stats) return undefined
    if (stats.uid !== process.getuid?.())
      throw new Failure(msg('The engine in {home} belongs to another user.', { home }))
    return withShortPath(home, connect)
  },
}

/**
 * Any user of Windows can list pipes, open one for reading, and take a name that is free. So the name is new at each
 * start, and both sides show a key from a file in the data folder. Whoever takes the name after a crash learns only
 * the dead client key, and cannot give the answer that the client waits for before it sends a call.
 */
export function namedPipe(prefix: string = '\\\\.\\pipe\\'): Channel {
  return {
    file: pipeFile,
    async publish(home, listen) {
      const endpoint = {
        address: `${prefix}tickwheel-${crypto.randomUUID()}`,
        clientKey: crypto.randomUUID(),
        serverKey: crypto.randomUUID(),
      }
      await listen(endpoint)
      await replaceFile(this.file(home), JSON.stringify({ version: 1, ...endpoint }))
    },
    async find(home, connect) {
      if (!statsOf(this.file(home))) return undefined
      return connect(JSON.parse(readFileSync(this.file(home), 'utf8')) as Endpoint)
    },
  }
}

export const localChannel: Channel = process.platform === 'win32' ? namedPipe() : unixSocket
