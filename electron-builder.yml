appId: app.tickwheel.Tickwheel
artifactName: tickwheel-${version}-${os}-${arch}.${ext}
directories:
  output: release
publish: null
npmRebuild: false
afterPack: scripts/add-keyring.mjs

# Vite has bundled every dependency but those below into dist/.
files:
  - dist/**
  - build/tray/**
  - build/icons/256x256.png
  - LICENSE
  - '!node_modules/**'
  - node_modules/{node-notifier,growly,is-wsl,is-inside-container,is-docker}/**
  - node_modules/{rrule-temporal,lunar-typescript}/**
  - node_modules/koffi/{package.json,index.js,indirect.js}
  - node_modules/koffi/build/koffi/${platform}_${arch}/*.node
  - node_modules/@napi-rs/keyring*/**

# The system cannot start node-notifier's programs, load native code or show an icon from inside an archive. Helper
# processes cannot read it either: they run with archives switched off, so that a user's .asar file stays a file.
asarUnpack:
  - package.json
  - build/icons/256x256.png
  - dist/main/**
  - node_modules/**

electronFuses:
  # The `tickwheel` command is this program run as Node. docs/reliability.md says why that gives nothing away.
  runAsNode: true
  # Switching this off would also take NODE_EXTRA_CA_CERTS from users' scripts. The app itself still refuses --require.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # There are no cookies, and encrypting them would ask for the keyring at login.
  enableCookieEncryption: false
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb, tar.gz]
  executableName: tickwheel-app
  syncDesktopName: true
  icon: build/icons
  category: Utility
  synopsis: Scheduler for reminders, scripts and backups
  maintainer: The Tickwheel maintainers
  extraResources:
    - { from: build/bin/tickwheel, to: bin/tickwheel }
  desktop:
    entry:
      GenericName: Task Scheduler
      Keywords: cron;reminder;timer;backup;schedule;

# The default would turn Chromium's sandbox off.
appImage:
  executableArgs: []

# This runtime is linked statically, so the AppImage starts without FUSE 2.
toolsets:
  appimage: 1.0.3

deb:
  recommends: [libnotify-bin, libglib2.0-bin, dbus-bin]
  fpm: [build/deb/tickwheel=/usr/bin/tickwheel]

mac:
  target: dmg
  icon: build/icon.icns
  category: public.app-category.productivity
  minimumSystemVersion: '13.0'
  extendInfo:
    # App Nap would delay the timers of an app that has no window.
    NSAppSleepDisabled: true
    # macOS shows these when it asks for a permission, and refuses Apple events without asking where there is none.
    NSAppleEventsUsageDescription: A script that you scheduled wants to control another application.
    NSDesktopFolderUsageDescription: Your scheduled backups and scripts use files on your Desktop.
    NSDocumentsFolderUsageDescription: Your scheduled backups and scripts use files in Documents.
    NSDownloadsFolderUsageDescription: Your scheduled backups and scripts use files in Downloads.
    NSRemovableVolumesUsageDescription: Your scheduled backups are kept on this drive, or read from it.
    NSNetworkVolumesUsageDescription: Your scheduled backups are kept on this network volume, or read from it.
    NSFileProviderDomainUsageDescription: Your scheduled backups read files in this cloud folder.
    NSLocalNetworkUsageDescription: Your scheduled backups, scripts and alerts use a server on your network.
  extraResources:
    - { from: build/bin/tickwheel, to: bin/tickwheel }

win:
  target: nsis
  icon: build/icon.ico
  extraResources:
    - { from: build/bin/tickwheel.cmd, to: bin/tickwheel.cmd }

nsis:
  include: build/installer.nsh
