// Writes job-set.schema.json, for editors, from the schema that validates an import.
import { writeFileSync } from 'node:fs'
import { jobSetJsonSchema } from '../main/transfer/job-set/json-schema'

writeFileSync(new URL('../job-set.schema.json', import.meta.url), jobSetJsonSchema())
