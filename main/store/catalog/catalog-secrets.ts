// Keeps secret values out of the job list and its undo steps.
import { variablesOf, withoutSecrets } from '../../../shared/secrets'
import type { Secrets } from '../secrets/secrets'
import type { CatalogData } from './format'
import type { StoredJob } from './stored-job'
import type { UndoStep } from './undo-steps'

/** The jobs in the list, and the versions that undo can bring back. */
function* allVersions({ jobs, undo }: CatalogData): Generator<StoredJob> {
  yield* jobs.values()
  for (const step of undo)
    for (const { before, after } of step.jobs) yield* [before, after].filter((stored) => stored !== undefined)
}

function mapSteps(steps: UndoStep[], map: (stored: StoredJob) => StoredJob): UndoStep[] {
  return steps.map((step) => ({
    ...step,
    jobs: step.jobs.map(({ before, after, ...rest }) => ({
      before: before && map(before),
      after: after && map(after),
      ...rest,
    })),
  }))
}

export function secretIds(data: CatalogData): string[] {
  const undoable = data.undo.flatMap(({ calendars = [] }) => calendars.flatMap(({ before }) => before ?? []))
  return [...allVersions(data), ...(data.calendars ?? []), ...undoable].flatMap(({ secrets = {} }) =>
    Object.values(secrets),
  )
}

/** Moves every secret value that stands in clear to the secret store. */
export async function sealAll(data: CatalogData, secrets: Secrets): Promise<Pick<CatalogData, 'jobs' | 'undo'>> {
  const versions = [...new Set(allVersions(data))]
  const sealed = new Map((await secrets.seal(versions)).map((stored, index) => [versions[index], stored]))
  const sealedOf = (stored: StoredJob): StoredJob => sealed.get(stored) ?? stored
  return {
    jobs: new Map(Array.from(data.jobs, ([id, stored]) => [id, sealedOf(stored)])),
    undo: mapSteps(data.undo, sealedOf),
  }
}

/** Takes the values of plain variables that a new step has made secret out of all of the draft's steps, and returns them. */
export function hideExposed(draft: CatalogData, earlierSteps: UndoStep[]): string[] {
  const idsByValue = new Map<string, string>()
  const changes = draft.undo.filter((step) => !earlierSteps.includes(step)).flatMap(({ jobs }) => jobs)
  for (const { before, after } of changes) {
    if (!before || !after?.secrets) continue
    const plain = new Map(Object.entries(variablesOf(before.job.action).env ?? {}))
    for (const [name, id] of Object.entries(after.secrets)) {
      const value = plain.get(name)
      if (value) idsByValue.set(`${name}=${value}`, id)
    }
  }
  if (idsByValue.size === 0) return []

  draft.undo = mapSteps(draft.undo, (stored) => {
    const { env = {}, secret } = variablesOf(stored.job.action)
    const ids = Object.entries(env).flatMap(([name, value]) => {
      const id = idsByValue.get(`${name}=${value}`)
      return id === undefined ? [] : [[name, id] as const]
    })
    if (ids.length === 0) return stored
    const marked = {
      ...stored.job.action,
      secret: { ...secret, ...Object.fromEntries(ids.map(([name]) => [name, true])) },
    }
    const job = { ...stored.job, action: withoutSecrets(marked) }
    return { ...stored, job, secrets: { ...stored.secrets, ...Object.fromEntries(ids) } }
  })
  return Array.from(idsByValue.keys(), (variable) => variable.slice(variable.indexOf('=') + 1))
}
