// One row for each place that alerts can go to: what it is sent, how much it takes, and how it tells a refusal.
import { alertText, titleLine, type TextLimit } from './alert-text'
import type { Alert, ChannelFormatName } from './channels'
import { msg, type Text } from './messages/text'

interface Payload {
  body: string
  contentType: string
  /** Named values beside the body: an address gets them in its query, and a command as variables. */
  fields?: Record<string, string>
}

interface Sending {
  url?: URL
  /** Present where the channel has a token and its format signs with it. `hmac` is HMAC-SHA256 in Base64. */
  signing?: { secret: string; nowMs: number; hmac(key: string, text: string): string }
}

/** A server's answer as JSON. It is empty if the answer was something else. */
export type Reply = Record<string, unknown>

export interface Refusal {
  /** In the server's own words. */
  cause: string
  /** The trouble is with the server or the channel, so the same message may be taken later. */
  mayPass: boolean
}

interface ChannelFormat {
  label: Text
  carrier: 'http' | 'command'
  /** An address or command as it looks for this format. */
  example: string
  /** Tells the service by its address. */
  address?: RegExp
  /** What is wrong with an address that can never work. */
  faultOf?(url: URL): Text | undefined
  /** Whether the token is a secret to sign with. Otherwise it is sent as a bearer token. */
  signs?: boolean
  limit: TextLimit
  payload(alert: Alert, sending: Sending): Payload
  /** For a service that refuses with status 200. Only its own word of success counts as one. */
  refusalIn?(reply: Reply): Refusal | undefined
}

const JSON_TYPE = 'application/json'
const TEXT_TYPE = 'text/plain; charset=utf-8'
const DISCORD_NO_PREVIEWS = 4

const characters = (text: string): number => text.length
const bytes = (text: string): number => new TextEncoder().encode(text).length
const bytesAsJson = (text: string): number => bytes(JSON.stringify(text))

/** A word joiner, which is invisible, keeps @all and <at …> from calling anyone. */
const withoutMentions = (text: string): string => text.replace(/(?<!\w)@|<(?=at\b)/gi, '$&\u2060')
const forSlack = (text: string): string =>
  withoutMentions(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
const forDiscord = (text: string): string =>
  text.replace(/[\\*_~`|<[]|^ *[#>-]/gm, (found) => found.replace(/.$/, '\\$&'))

function json(value: object, fields?: Payload['fields']): Payload {
  return { body: JSON.stringify(value, null, 2), contentType: JSON_TYPE, fields }
}

function refusal(code: unknown, words: unknown, mayPass: boolean): Refusal {
  // With no code it was not the service that answered, but a hotel's sign-in page or the like.
  return code === undefined
    ? { cause: '', mayPass: true }
    : { cause: `${String(code)} ${String(words ?? '')}`, mayPass }
}

const isAmong = (codes: number[], code: unknown): boolean => codes.includes(Number(code))

/** Busy, too many messages, or a bot that is gone or switched off. */
const WECOM_PASSING = [-1, 45009, 45033, 93000]
const DINGTALK_PASSING = [-1, 130101, 410100, 300001, 300005, 400013, 400101, 400102, 400106]
/** Too many messages, or a wrong address, signature or network. */
const FEISHU_PASSING = [11232, 19001, 19021, 19022]
/** A wrong signature, clock or network, or else a message without the bot's keyword. */
const DINGTALK_SECURITY = 310000

export const CHANNEL_FORMATS: Record<ChannelFormatName, ChannelFormat> = {
  json: {
    label: msg('JSON webhook'),
    carrier: 'http',
    example: 'https://example.org/hook',
    limit: { max: 100_000, size: characters },
    payload: (alert) => json(alert),
  },
  ntfy: {
    label: 'ntfy',
    carrier: 'http',
    example: 'https://ntfy.sh/your-topic',
    address: /^https?:\/\/([^/]*[@.])?ntfy\./,
    // Past 4,096 bytes ntfy makes an attachment, and past 4,000 with the title it cuts what Android is sent.
    limit: { max: 3000, size: bytesAsJson },
    payload(alert) {
      const priority = ['recovery', 'test'].includes(alert.event) ? 'default' : 'high'
      const body = alertText(alert, this.limit, 'apart')
      return { body, contentType: TEXT_TYPE, fields: { title: titleLine(alert), priority } }
    },
  },
  slack: {
    label: msg('Slack-style hook'),
    carrier: 'http',
    example: 'https://hooks.slack.com/services/…',
    address: /\/\/hooks\.slack\.com\//,
    limit: { max: 4000, size: (text) => forSlack(text).length },
    payload(alert) {
      return json({ text: forSlack(alertText(alert, this.limit)), mrkdwn: false, unfurl_links: false })
    },
  },
  discord: {
    label: 'Discord',
    carrier: 'http',
    example: 'https://discord.com/api/webhooks/…',
    address: /\/api(\/v\d+)?\/webhooks\/\d+\//,
    limit: { max: 2000, size: (text) => forDiscord(text).length },
    payload(alert) {
      const content = forDiscord(alertText(alert, this.limit))
      // Without `wait`, Discord reports success before it has saved the message.
      return json({ content, allowed_mentions: { parse: [] }, flags: DISCORD_NO_PREVIEWS }, { wait: 'true' })
    },
  },
  telegram: {
    label: 'Telegram',
    carrier: 'http',
    example: 'https://api.telegram.org/bot…/sendMessage?chat_id=…',
    address: /\/\/api\.telegram\.org\/|\/bot[^/]+\/sendMessage/,
    faultOf: ({ pathname, searchParams }) =>
      /\/sendMessage$/i.test(pathname) && searchParams.get('chat_id')
        ? undefined
        : msg('The address must end in /sendMessage?chat_id= and the id of the chat.'),
    limit: { max: 4096, size: (text) => withoutMentions(text).length },
    payload(alert, { url }) {
      const text = withoutMentions(alertText(alert, this.limit))
      return json({
        chat_id: url?.searchParams.get('chat_id') ?? '…',
        text,
        link_preview_options: { is_disabled: true },
      })
    },
    refusalIn: ({ ok, error_code, description }) => (ok === true ? undefined : refusal(error_code, description, false)),
  },
  wecom: {
    label: msg('WeCom'),
    carrier: 'http',
    example: 'https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=…',
    address: /\/cgi-bin\/webhook\/send\b/,
    limit: { max: 2048, size: (text) => bytes(withoutMentions(text)) },
    payload(alert) {
      return json({ msgtype: 'text', text: { content: withoutMentions(alertText(alert, this.limit)) } })
    },
    refusalIn: ({ errcode, errmsg }) =>
      errcode === 0 ? undefined : refusal(errcode, errmsg, isAmong(WECOM_PASSING, errcode)),
  },
  dingtalk: {
    label: msg('DingTalk'),
    carrier: 'http',
    example: 'https://oapi.dingtalk.com/robot/send?access_token=…',
    address: /\/robot\/send\b/,
    signs: true,
    limit: { max: 18_000, size: bytesAsJson },
    payload(alert, { signing }) {
      const message = { msgtype: 'text', text: { content: alertText(alert, this.limit) } }
      if (!signing) return json(message)
      const { secret, nowMs, hmac } = signing
      return json(message, { timestamp: String(nowMs), sign: hmac(secret, `${nowMs}\n${secret}`) })
    },
    refusalIn({ errcode, errmsg }) {
      if (errcode === 0) return undefined
      const isAboutSender = errcode === DINGTALK_SECURITY && !/keyword|关键词/i.test(String(errmsg))
      return refusal(errcode, errmsg, isAboutSender || isAmong(DINGTALK_PASSING, errcode))
    },
  },
  feishu: {
    label: msg('Feishu or Lark'),
    carrier: 'http',
    example: 'https://open.feishu.cn/open-apis/bot/v2/hook/…',
    address: /\/open-apis\/bot\/v2\/hook\//,
    signs: true,
    limit: { max: 18_000, size: (text) => bytesAsJson(withoutMentions(text)) },
    payload(alert, { signing }) {
      const message = { msg_type: 'text', content: { text: withoutMentions(alertText(alert, this.limit)) } }
      if (!signing) return json(message)
      const timestamp = String(Math.floor(signing.nowMs / 1000))
      // Feishu signs nothing, with the time and the secret as the key.
      return json({ timestamp, sign: signing.hmac(`${timestamp}\n${signing.secret}`, ''), ...message })
    },
    refusalIn: ({ StatusCode, code = StatusCode, msg: words }) =>
      code === 0 ? undefined : refusal(code, words, isAmong(FEISHU_PASSING, code)),
  },
  bark: {
    label: 'Bark',
    carrier: 'http',
    example: 'https://api.day.app/your-key',
    address: /\/\/api\.day\.app\//,
    // The app's sample addresses go on with a text, which Bark would show in place of ours.
    faultOf: ({ hostname, pathname }) =>
      hostname === 'api.day.app' && !/^\/[^/]+\/?$/.test(pathname)
        ? msg('The address must end with your key.')
        : undefined,
    // Apple takes 4,096 bytes for the whole notification.
    limit: { max: 3000, size: bytesAsJson },
    payload(alert) {
      return json({ title: titleLine(alert), body: alertText(alert, this.limit, 'apart'), group: 'Tickwheel' })
    },
    refusalIn: ({ code, message }) => (code === 200 ? undefined : refusal(code, message, Number(code) >= 500)),
  },
  command: {
    label: msg('Command'),
    carrier: 'command',
    example: 'mail -s "$TICKWHEEL_TITLE" me@example.org',
    limit: { max: 100_000, size: characters },
    payload(alert) {
      // To `mail`, a line that starts with ~ is a command, and a lone dot ends the message. To `sendmail`, a first
      // line with a colon is a header.
      const body = `\n${alertText(alert, this.limit).replace(/^[~.]/gm, ' $&')}\n`
      return {
        body,
        contentType: TEXT_TYPE,
        fields: { TICKWHEEL_TITLE: titleLine(alert), TICKWHEEL_EVENT: alert.event },
      }
    },
  },
}

/** The format of the service that this address belongs to, if it is one that can be told. */
export function guessFormat(url: string): ChannelFormatName | undefined {
  const names = Object.keys(CHANNEL_FORMATS) as ChannelFormatName[]
  return names.find((name) => CHANNEL_FORMATS[name].address?.test(url))
}
