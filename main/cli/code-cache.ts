// Compiling is a third of a short command's time, and Node 20 has no compile cache of its own. So the build leaves
// V8's bytecode beside the files that short commands load. V8 ignores bytecode from another version of itself.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire, Module } from 'node:module'
import { dirname, join } from 'node:path'
import { Script } from 'node:vm'

/** A script has no loader for `import()` of a package, so a file that uses it is left to Node. */
const IMPORTS_PACKAGE = /\bimport\(["'][^.]/

const nodeRequire = createRequire(import.meta.url)
const cacheOf = (file: string): string => `${file}.cache`

/** Like `require` for a file of the build, and sharing its modules. `compiled` collects scripts for `saveCaches`. */
export function requireCached(file: string, compiled?: Map<string, Script>): unknown {
  const loaded = nodeRequire.cache[file]
  if (loaded) return loaded.exports
  const cachedData = existsSync(cacheOf(file)) ? readFileSync(cacheOf(file)) : undefined
  if (!cachedData && !compiled) return nodeRequire(file)
  const source = readFileSync(file, 'utf8')
  if (compiled && IMPORTS_PACKAGE.test(source)) return nodeRequire(file)

  const script = new Script(Module.wrap(source), { filename: file, cachedData })
  compiled?.set(file, script)
  const module = (nodeRequire.cache[file] = Object.assign(new Module(file), { filename: file, loaded: true }))
  const require = (id: string): unknown =>
    id.startsWith('.') ? requireCached(join(dirname(file), id), compiled) : nodeRequire(id)
  script.runInThisContext().call(module.exports, module.exports, require, module, file, dirname(file))
  return module.exports
}

/** Bytecode exists only for the functions that have run, so call this after using them. */
export function saveCaches(compiled: Map<string, Script>): void {
  for (const [file, script] of compiled) writeFileSync(cacheOf(file), script.createCachedData())
}
