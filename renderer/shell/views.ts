import CalendarDays from '@lucide/svelte/icons/calendar-days'
import ChartNoAxesGantt from '@lucide/svelte/icons/chart-no-axes-gantt'
import HardDrive from '@lucide/svelte/icons/hard-drive'
import HistoryIcon from '@lucide/svelte/icons/history'
import Layers from '@lucide/svelte/icons/layers'
import Settings2 from '@lucide/svelte/icons/settings-2'
import Sun from '@lucide/svelte/icons/sun'
import { msg, type Text } from '../../shared/messages/text'
import Backups from '../backups/Backups.svelte'
import History from '../history/History.svelte'
import Jobs from '../jobs/Jobs.svelte'
import Settings from '../settings/Settings.svelte'
import Timeline from '../timeline/Timeline.svelte'
import Today from '../today/Today.svelte'
import Upcoming from '../upcoming/Upcoming.svelte'

/** The sidebar, the command menu and the shortcuts all come from this list. */
export const VIEWS = [
  { name: 'today', label: msg('Today'), key: '1', icon: Sun, component: Today },
  { name: 'upcoming', label: msg('Upcoming'), key: '2', icon: CalendarDays, component: Upcoming },
  { name: 'timeline', label: msg('Timeline'), key: '3', icon: ChartNoAxesGantt, component: Timeline },
  { name: 'history', label: msg('History'), key: '4', icon: HistoryIcon, component: History },
  { name: 'jobs', label: msg('Jobs'), key: '5', icon: Layers, component: Jobs },
  { name: 'backups', label: msg('Backups'), key: '6', icon: HardDrive, component: Backups },
  { name: 'settings', label: msg('Settings'), key: ',', icon: Settings2, component: Settings },
] as const

export type View = (typeof VIEWS)[number]

/** The list of jobs goes by the name of what it holds. */
export function viewLabel({ name, label }: View, onlyReminders: boolean): Text {
  return name === 'jobs' && onlyReminders ? msg('Reminders') : label
}
