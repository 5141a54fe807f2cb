// Measurements that must be taken inside a process: trials.cjs NAME, with JSON in and out.
import { json } from 'node:stream/consumers'
import { burst, firingCost, remindersUnderLoad } from './trials-engine'
import { nextOccurrence, scheduleKind, timerChurn } from './trials-search'

const TRIALS = { burst, firingCost, remindersUnderLoad, nextOccurrence, scheduleKind, timerChurn }
export type Trials = typeof TRIALS

void json(process.stdin)
  .then((input) => TRIALS[process.argv[2] as keyof Trials](input as never))
  .then((result) => process.stdout.write(JSON.stringify(result), () => process.exit()))
