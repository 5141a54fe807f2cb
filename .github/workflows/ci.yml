name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [24]
        include:
          - { os: ubuntu-latest, node: 20 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npx install-electron
      - if: runner.os == 'Linux'
        run: npm run lint && npm run check
      - run: npm test
      - run: npm run test:slow
      - if: runner.os == 'Windows'
        run: npm run test:windows
      - run: npx playwright install --with-deps chromium
      - run: npm run test:ui

      - name: Desktop tests, with a window manager, a tray and a notification daemon
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y --no-install-recommends xvfb dbus openbox trayer dunst libnotify-bin xdotool imagemagick x11-utils restic gnome-keyring libsecret-tools
          # Chromium's sandbox needs user namespaces, which Ubuntu allows only to installed applications.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          xvfb-run -a -s '-screen 0 1440x900x24' dbus-run-session -- bash -c '
            openbox & dunst & trayer --edge bottom --align right --widthtype pixel --width 120 --height 32 &
            sleep 2 && npm run test:desktop'
      - name: Desktop tests
        if: runner.os != 'Linux'
        run: npm run test:desktop -- --grep-invert packaged

  # Each is built on its own kind of machine, where its native modules can be tried.
  installers:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            tools: sudo apt-get update && sudo apt-get install -y --no-install-recommends restic gnome-keyring libsecret-tools dbus
          - os: windows-latest
            tools: choco install restic --no-progress
          - os: macos-15
            tools: brew install restic
          - os: macos-15-intel
            tools: brew install restic
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: ${{ matrix.tools }}
      - run: npm ci
      - run: npm run package -- -c.extraMetadata.homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Try each helper and native module of this build
        run: npm run test:desktop -- packaged-command
        env:
          TEST_RELEASE: release
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ matrix.os }}
          path: |
            release/tickwheel-*
            !release/*.blockmap
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, installers]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: The tag names the version that was built
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --notes-file .github/release-notes.md
        env:
          GH_TOKEN: ${{ github.token }}
