import { onTestFinished } from 'vitest'
import { Product } from './product'

/** A scratch installation that lasts for the current test, and cannot reach the desktop of whoever runs it. */
export function scratchProduct(env: Record<string, string> = {}): Product {
  const product = new Product({ TZ: 'Europe/Berlin', DBUS_SESSION_BUS_ADDRESS: 'disabled:', ...env })
  onTestFinished(() => product.dispose())
  return product
}
