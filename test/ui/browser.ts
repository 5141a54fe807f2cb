import { chromium, type Browser } from '@playwright/test'
import config from '../../playwright.config'

/** The browser that the tests use, for scripts that run outside the test runner. */
export function launchBrowser(args: string[] = []): Promise<Browser> {
  return chromium.launch({ ...config.projects?.[0]?.use?.launchOptions, args })
}
