import { text as readAll } from 'node:stream/consumers'
import { Option, type Command } from 'commander'
import { CHANNEL_FORMATS, guessFormat } from '../../../shared/channel-formats'
import { CHANNEL_FORMAT_NAMES, type ChannelFormatName, type ChannelView } from '../../../shared/channels'
import { say, t } from '../../../shared/messages/say'
import { msg, sentences, type Text } from '../../../shared/messages/text'
import { androidLink, coverage, newTopic, PUBLIC_SERVER, topicAddress, whatLeaves } from '../../../shared/phone'
import { InvalidInput } from '../../../shared/problem'
import { withSecretsMasked } from '../../store/logs/mask'
import { inheritedSecrets } from '../../store/logs/printed-forms'
import type { Cli } from '../cli'
import { defineCommand } from '../command'
import { localTime, table } from '../text'

interface AddOptions {
  url?: string
  command?: string
  format?: ChannelFormatName
  token?: string
  reminders?: boolean
  ahead?: boolean
}

/** `-` keeps a secret out of the process list and the shell's history. */
async function orInput(value: string): Promise<string> {
  return value === '-' ? (await readAll(process.stdin)).trim() : value
}

async function add(
  cli: Cli,
  name: string,
  { url, command, format, token, reminders, ahead }: AddOptions,
): Promise<void> {
  if (url === '-' && token === '-')
    throw new InvalidInput(msg('Only one of --url and --token can be read from standard input.'))
  const target = command ?? (url && (await orInput(url)))
  if (target === undefined) throw new InvalidInput(msg('Give --url or --command.'))
  const chosen = command === undefined ? (format ?? guessFormat(target) ?? (ahead ? 'ntfy' : 'json')) : 'command'
  const channel = { name, format: chosen, target, reminders, ahead }
  const added = await cli.call('channels.add', { ...channel, token: token && (await orInput(token)) })
  await cli.printChange({
    ...added,
    notes: [...added.notes, msg('To try it, run "tickwheel channels test" with its name.')],
  })
}

async function addPhone(cli: Cli, name: string, { server, token }: { server: string; token?: string }): Promise<void> {
  const address = topicAddress(server, newTopic())
  if (!address) throw new InvalidInput(msg('The address must start with http:// or https://.'))
  const target = address.href
  const added = await cli.call('channels.add', {
    name,
    format: 'ntfy',
    target,
    token: token && (await orInput(token)),
    ahead: true,
  })
  const topic = address.origin + address.pathname
  const { renderUnicodeCompact } = await import('uqr')
  const steps = [
    process.stdout.isTTY && renderUnicodeCompact(androidLink(address), { border: 2 }),
    t('Install the app ntfy on the phone, and subscribe to {topic}', { topic }),
    say(whatLeaves(address)),
    ...added.notes.map(say),
    t('To try it, run "tickwheel channels test" with its name.'),
  ]
  await cli.print({ ...added, topic }, () => steps.filter(Boolean).join('\n'))
}

function stateOf({ problem, retryAt, deliveredAt, phone }: ChannelView): Text {
  if (phone) return sentences(coverage(phone, localTime), problem, ...phone.notes)
  if (retryAt) return sentences(problem, msg('Next try: {time}.', { time: localTime(retryAt) }))
  return deliveredAt ? msg('Last sent {time}.', { time: localTime(deliveredAt) }) : msg('Nothing sent yet.')
}

function setAside({ setAside: count }: ChannelView): Text | false {
  return count > 0 && msg('{count, number} refused and set aside.', { count })
}

async function show(cli: Cli): Promise<void> {
  const channels = await cli.call('channels.list', {})
  const rows = channels.map((channel) => [
    channel.name,
    channel.format,
    channel.reminders ? t('alerts and reminders') : t('alerts'),
    String(channel.waiting),
    sentences(stateOf(channel), setAside(channel)),
  ])
  await cli.print(channels, () =>
    rows.length > 0
      ? table([[t('NAME'), t('FORMAT'), t('GETS'), t('WAITING'), t('STATE')], ...rows])
      : t('There are no channels, so no alert leaves this computer.'),
  )
}

/** Hides what looks secret in this command's environment. The engine hides the secrets of the job that runs it. */
function masked(text: string): string {
  return withSecretsMasked(text, inheritedSecrets(process.env))
}

export function register(program: Command, cli: Cli): void {
  defineCommand(
    program,
    'notify <title> [message]',
    t('raise an alert of your own, as from a script'),
    "tickwheel notify 'Disk almost full' '94% of /home is used'",
  ).action(async (title: string, message = '') => {
    const raised = await cli.call('notify', {
      title: masked(title),
      message: masked(message),
      run: process.env.TICKWHEEL_RUN || undefined,
    })
    // Silent, so that a job that alerts on any output does not alert twice.
    await cli.print(raised, () => '')
  })

  const channels = defineCommand(
    program,
    'channels',
    t('list the places that alerts are sent to'),
    'tickwheel channels',
  ).action(() => show(cli))
  const formats = CHANNEL_FORMAT_NAMES.filter((name) => CHANNEL_FORMATS[name].carrier === 'http')

  defineCommand(
    channels,
    'add <name>',
    t('send failures, overdue jobs and recoveries to an address or a command'),
    'tickwheel channels add Phone --format ntfy --url https://ntfy.sh/your-topic',
    `tickwheel channels add Mail --command '${CHANNEL_FORMATS.command.example}'`,
  )
    .option('--url <url>', t('the address, or - to read it from standard input'))
    .addOption(
      new Option('--format <format>', t('what is sent (guessed from the address, or else json)')).choices(formats),
    )
    .option('--token <token>', t('a bearer token or a bot’s signing secret, or - to read it from standard input'))
    .addOption(
      new Option('--command <command>', t('a command that gets the text on its input')).conflicts(['url', 'format']),
    )
    .option('--reminders', t('send reminders too'))
    .option('--ahead', t('hand reminders to an ntfy server ahead, to ring and be answered on a phone'))
    .action((name, options) => add(cli, name, options))

  defineCommand(
    channels,
    'phone [name]',
    t('ring reminders on a phone, through a new ntfy topic'),
    'tickwheel channels phone',
    'tickwheel channels phone --server https://ntfy.example.org',
  )
    .option('--server <url>', t('the ntfy server'), PUBLIC_SERVER)
    .option('--token <token>', t('a bearer token, or - to read it from standard input'))
    .action((name = t('Phone'), options) => addPhone(cli, name, options))

  defineCommand(channels, 'test <name>', t('send a test message now'), 'tickwheel channels test Phone').action(
    async (channel) => cli.printChange(await cli.call('channels.test', { channel })),
  )

  defineCommand(
    channels,
    'remove <name>',
    t('delete a channel, with its address'),
    'tickwheel channels remove Phone',
  ).action(async (name) => cli.printChange(await cli.call('channels.remove', { name })))
}
