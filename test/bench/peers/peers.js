// The peers behind one interface. Each is imported only when asked for, so that none weighs on another's process.
export const PEERS = {
  async croner() {
    const { Cron } = await import('croner')
    return {
      parse(expression, timezone) {
        // An offset spares it the zone conversion, and is its fastest way to UTC.
        const cron = new Cron(expression, timezone === 'UTC' ? { utcOffset: 0 } : { timezone })
        return (date) => cron.nextRun(date)
      },
      start(expression, timezone, run) {
        const job = new Cron(expression, { timezone }, run)
        return () => job.nextRun()
      },
    }
  },

  async cronosjs() {
    const { CronosExpression, scheduleTask } = await import('cronosjs')
    return {
      parse(expression, timezone) {
        const cron = CronosExpression.parse(expression, { timezone: timezone === 'UTC' ? 0 : timezone })
        return (date) => cron.nextDate(date)
      },
      start(expression, timezone, run) {
        const task = scheduleTask(expression, run, { timezone })
        return () => task.nextRun
      },
    }
  },

  /** It knows no zones, so it competes only in UTC, as the zone of its process. */
  async 'cron-schedule'() {
    const { parseCronExpression } = await import('cron-schedule')
    return {
      parse(expression) {
        const cron = parseCronExpression(expression)
        return (date) => cron.getNextDate(date)
      },
    }
  },

  async 'node-cron'() {
    const { createTask, schedule } = await import('node-cron')
    const logger = { info() {}, warn() {}, error() {}, debug() {} }
    return {
      parse(expression, timezone) {
        const { timeMatcher } = createTask(expression, () => {}, { timezone })
        return (date) => timeMatcher.getNextMatch(date)
      },
      start(expression, timezone, run) {
        const task = schedule(expression, run, { timezone, logger, missedExecutionTolerance: 60_000 })
        return () => task.getNextRun()
      },
    }
  },

  async 'node-schedule'() {
    const { scheduleJob } = await import('node-schedule')
    // It has no call for the time after a given one. This is its own copy of the parser, used as it uses it.
    const { default: parser } = await import('cron-parser')
    return {
      parse(expression, tz) {
        const cron = parser.parseExpression(expression, { tz })
        return (date) => {
          cron.reset(date)
          return cron.next()
        }
      },
      start(rule, tz, run) {
        const job = scheduleJob({ rule, tz }, run)
        return () => job.nextInvocation()
      },
    }
  },
}
