// How each system treats files and their names, whatever drive they are on.

interface FileRules {
  /** Names that differ only in case are one file. */
  ignoresCase: boolean
  /** It refuses characters such as `?`, `:` and `\`, and drops a dot or a space at the end of a name. */
  refusesSigns: boolean
  longestPathBytes: number
  /** A listing shows the folders of OneDrive and Dropbox as links. */
  listsSomeFoldersAsLinks: boolean
  /** Few users may make symbolic links. Anybody may make a junction, which links to a folder by its whole path. */
  hasJunctions: boolean
  /** A file can be flushed only while it is open for writing. */
  flushNeedsWriting: boolean
  /** `sync -f` flushes one whole file system. */
  flushesWholeDrives: boolean
  /** The system can freeze a volume for a backup to read: Volume Shadow Copy. */
  hasVolumeSnapshots: boolean
}

const POSIX: FileRules = {
  ignoresCase: false,
  refusesSigns: false,
  longestPathBytes: 1023,
  listsSomeFoldersAsLinks: false,
  hasJunctions: false,
  flushNeedsWriting: false,
  flushesWholeDrives: false,
  hasVolumeSnapshots: false,
}

const SYSTEMS: Partial<Record<NodeJS.Platform, FileRules>> = {
  linux: { ...POSIX, longestPathBytes: 4095, flushesWholeDrives: true },
  darwin: { ...POSIX, ignoresCase: true },
  win32: {
    ignoresCase: true,
    refusesSigns: true,
    // Node gives Windows its paths in their long form.
    longestPathBytes: 32_000,
    listsSomeFoldersAsLinks: true,
    hasJunctions: true,
    flushNeedsWriting: true,
    flushesWholeDrives: false,
    hasVolumeSnapshots: true,
  },
}

export const fileRules: FileRules = SYSTEMS[process.platform] ?? POSIX
