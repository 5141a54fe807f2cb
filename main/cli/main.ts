#!/usr/bin/env node
import { join } from 'node:path'
import { requireCached } from './code-cache'
import type * as Program from './program'

const { runCommandLine } = requireCached(join(__dirname, 'commands.cjs')) as typeof Program

void runCommandLine(process.argv.slice(2)).then((status) => process.exit(status))
