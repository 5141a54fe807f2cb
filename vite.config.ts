import { createHash } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { svelte } from '@sveltejs/vite-plugin-svelte'
import { defineConfig, type Plugin, type UserConfig } from 'vite'

const license = { fileName: 'THIRD-PARTY-LICENSES.md' }
const checks = { bundlerTimings: false }

/** Writes a hash of the built code, by which a running Tickwheel notices that it was updated. */
function buildId(): Plugin {
  return {
    name: 'build-id',
    generateBundle(_options, bundle) {
      const hash = createHash('sha256')
      for (const file of Object.values(bundle)) if (file.type === 'chunk') hash.update(file.code)
      this.emitFile({ type: 'asset', fileName: 'build-id.txt', source: hash.digest('hex').slice(0, 16) })
    },
  }
}

/** Bundled CommonJS with lazy chunks: it starts fastest, and the sandboxed preload can be nothing else. */
function forNode(outDir: string, input: Record<string, string>): UserConfig {
  return {
    plugins: [buildId()],
    logLevel: 'warn',
    // These find their helper programs and native code beside their own files.
    ssr: { noExternal: true, external: ['electron', 'node-notifier', '@napi-rs/keyring', 'koffi'] },
    build: {
      ssr: true,
      outDir,
      license,
      target: 'node20',
      rolldownOptions: {
        input,
        checks,
        output: {
          // Short commands spend their time reading code. Functions keep their names, for stack traces and threads.
          minify: {
            mangle: { keepNames: true },
            compress: false,
            codegen: { removeWhitespace: true, asciiOnly: true },
          },
          comments: false,
          format: 'cjs',
          entryFileNames: '[name].cjs',
          chunkFileNames: 'chunks/[name]-[hash].cjs',
        },
      },
    },
  }
}

/** Helper processes and worker threads start from files of their own, which the code finds as `#built/NAME.helper`. */
function backgroundEntries(): Record<string, string> {
  const files = readdirSync('main', { recursive: true, encoding: 'utf8' })
  const entries = files.filter((file) => /\.(?:helper|worker)\.ts$/.test(file))
  return Object.fromEntries(entries.map((file) => [basename(file, '.ts'), join('main', file)]))
}

export default defineConfig(({ mode }) => {
  if (mode === 'preload') return forNode('dist/preload', { preload: 'main/desktop/preload.ts' })
  if (mode === 'main')
    return forNode('dist/main', {
      cli: 'main/cli/main.ts',
      desktop: 'main/desktop/main.ts',
      ...backgroundEntries(),
    })
  return {
    root: 'renderer',
    base: './',
    logLevel: 'warn',
    plugins: [svelte({ configFile: false })],
    // Nothing is inlined as a data: address, which the content policy forbids.
    build: {
      outDir: '../dist/renderer',
      emptyOutDir: true,
      license,
      assetsInlineLimit: 0,
      // The window loads from the local disk, where one large file costs nothing.
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { checks },
    },
  }
})
