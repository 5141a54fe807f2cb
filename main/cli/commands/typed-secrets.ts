import { Argument, type Command } from 'commander'
import { t } from '../../../shared/messages/say'
import { msg } from '../../../shared/messages/text'
import { InvalidInput } from '../../../shared/problem'
import type { Cli } from '../cli'
import { defineCommand } from '../command'

async function settle(cli: Cli, job: string, answer: 'move' | 'none'): Promise<void> {
  const { state, ...opened } = await cli.call('jobs.get', { job })
  const { name, action } = opened
  const { moved, marked } = await cli.call('jobs.typedSecrets', { name, action })
  if (!marked) throw new InvalidInput(msg('Nothing in the command of {name} looks like a password.', { name }))
  const change = answer === 'move' ? moved : marked
  if (!change)
    throw new InvalidInput(
      msg(
        'This command cannot be rewritten safely. Give the password with --env, and use that variable in the command.',
      ),
    )
  const input = { job: { ...opened, ...change }, opened, openedSecrets: { ...state.secretVersions } }
  await cli.printChange(await cli.call('jobs.save', input))
}

export function register(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'typed-secrets <job>',
    t('move the passwords in a command to variables, or mark them as none'),
    'tickwheel typed-secrets Dump move',
  )
    .addArgument(new Argument('<answer>').choices(['move', 'none']))
    .action((job, answer) => settle(cli, job, answer))
}
