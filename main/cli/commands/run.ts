import type { Command } from 'commander'
import type { Input } from '../../../shared/api'
import { t } from '../../../shared/messages/say'
import { msg } from '../../../shared/messages/text'
import { isSuccess, type Run } from '../../../shared/run'
import type { Cli } from '../cli'
import { collect, defineCommand } from '../command'
import { variable } from '../job-options/option'
import { outputSink, streamLog, type OutputSink } from '../run-output'
import { onInterrupt } from '../signals'
import { oneLine, OUTCOME_WORDS } from '../text'

/** The engine runs the job, so it goes on if this terminal closes; Ctrl-C stops it. Shards are shown one by one. */
async function runInEngine(cli: Cli, request: Input<'jobs.run'>, sink: OutputSink): Promise<Run[]> {
  const starting = cli.call('jobs.run', request)
  const stop = async (): Promise<void> => {
    for (const { jobId, id } of (await starting).runs.toReversed()) await cli.call('runs.stop', { jobId, runId: id })
  }
  // A failure to stop leaves the run in view, with its own outcome to come.
  const release = onInterrupt((signal) => void (signal === 'SIGHUP' || stop().catch(() => {})))
  try {
    const ended: Run[] = []
    for (const run of (await starting).runs) ended.push(await streamLog(cli, run, sink, true))
    return ended
  } finally {
    release()
  }
}

function outcomeLine({ jobName, shard, outcome, reason }: Run): string {
  const name = shard ? `${jobName} [${shard.value}]` : jobName
  return oneLine(msg('{name}: {outcome}. {reason}', { name, outcome: OUTCOME_WORDS[outcome], reason }))
}

async function run(cli: Cli, job: string, options: { raw?: boolean; env?: string[] }): Promise<void> {
  const env = options.env && Object.fromEntries(options.env.map(variable))
  const sink = outputSink(cli, cli.json ? process.stderr : process.stdout, options.raw)
  // Running a job here takes the code of every action, which no other command should wait for.
  const perform = (await cli.client.hasEngine()) ? runInEngine : (await import('../run-here')).runHere
  const runs = await perform(cli, { job, env }, sink)
  const worst = runs.find((each) => !isSuccess(each.outcome)) ?? runs.find((each) => each.outcome === 'warning')
  if (worst && !isSuccess(worst.outcome)) cli.exitStatus = 1
  if (!cli.json) for (const each of runs) cli.note(outcomeLine(each))
  await cli.print({ ...(worst ?? runs[0]), ...(runs.length > 1 && { shards: runs }) }, () => '')
}

export function register(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'run <job>',
    t('run a job now, show its output, and exit with its outcome'),
    "tickwheel run 'Nightly sync'",
  )
    .option('--env <name[=value]>', t('a variable for this run alone (repeatable)'), collect)
    .option('--raw', t('keep all terminal escapes'))
    .action((job, options) => run(cli, job, options))

  defineCommand(program, 'stop <job>', t("end a job's running and waiting runs"), "tickwheel stop 'Nightly sync'")
    .option('--drop-changes', t('also give up the changed files that no run has succeeded with'))
    .action(async (job, { dropChanges }) => {
      const answer = await cli.call('jobs.stop', { job })
      if (dropChanges) return cli.printChange(await cli.call('jobs.dropChanges', { job }))
      await cli.print(answer, () =>
        msg('{stopped, plural, =0 {It is not running.} one {Stopped # run.} other {Stopped # runs.}}', {
          stopped: answer.stopped,
        }),
      )
    })
}
