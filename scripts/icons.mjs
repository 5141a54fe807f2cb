// Draws the icons in build/ from the logo and the shapes below. They are committed, so packaging converts nothing.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { chromium } from '@playwright/test'
import which from 'which'

const LOGO = readFileSync('renderer/shell/logo.svg', 'utf8')
const svg = (content) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">${content}</svg>`
const stroke = (path, width = 3) =>
  `<path d="${path}" fill="none" stroke="currentColor" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"/>`
const solid = (path) =>
  `<path d="${path}" fill="currentColor" stroke="currentColor" stroke-width="2" stroke-linejoin="round"/>`
const DISC = 'M16 2a14 14 0 1 0 0 28 14 14 0 0 0 0-28z'
const TICKS =
  '<circle cx="16" cy="16" r="11" fill="none" stroke="currentColor" stroke-width="3" stroke-dasharray="2.2 3.56" stroke-dashoffset="1.1"/>'

/** A colour, a plate and the mark on it. Each colour stands out from both a white and a black panel. */
const TRAY = {
  idle: ['#5f66e8', DISC, TICKS + stroke('m11.8 16.3 3 3 5.4-6.2', 2.6)],
  running: ['#1f9459', DISC, solid('M13 10v12l10-6z')],
  waiting: ['#0f8fa3', 'M16 1l15 15-15 15L1 16z', solid('M12.5 11h7l-7 10h7z')],
  paused: ['#767785', 'M8 3h16q5 0 5 5v16q0 5-5 5H8q-5 0-5-5V8q0-5 5-5z', stroke('M12 11v10m8-10v10', 4)],
  reminder: ['#d96f0e', 'M16 2Q6 3 6 14q0 7-3 11h9q1 5 4 5t4-5h9q-3-4-3-11Q26 3 16 2z', stroke('M16 9v7l4 2.5')],
  failed: ['#e0333f', 'M16 2l15 27H1z', stroke('M16 12v7m0 5.5v.01', 3.6)],
}

const browser = await chromium.launch({ executablePath: which.sync('chromium', { nothrow: true }) ?? undefined })
const page = await browser.newPage()

async function draw(image, size, margin = 0) {
  await page.setViewportSize({ width: size, height: size })
  await page.setContent(`<body style="margin: ${margin * size}px; overflow: hidden">${image}</body>`)
  return page.screenshot({ omitBackground: true })
}

const drawAll = async (sizes, margin) => {
  const images = []
  for (const size of sizes) images.push({ size, png: await draw(LOGO, size, margin) })
  return images
}

/** Windows' container: a count, a 16-byte entry for each image, then the images. */
function ico(images) {
  const head = Buffer.alloc(6 + 16 * images.length)
  head.writeUInt16LE(1, 2)
  head.writeUInt16LE(images.length, 4)
  let offset = head.length
  images.forEach(({ size, png }, index) => {
    const entry = head.subarray(6 + 16 * index)
    entry.set([size % 256, size % 256, 0, 0, 1, 0, 32, 0])
    entry.writeUInt32LE(png.length, 8)
    entry.writeUInt32LE(offset, 12)
    offset += png.length
  })
  return Buffer.concat([head, ...images.map(({ png }) => png)])
}

/** macOS's container: chunks of a four-letter type, a length and the data. */
const ICNS_TYPES = { 32: 'ic11', 64: 'ic12', 128: 'ic07', 256: 'ic08', 512: 'ic09', 1024: 'ic10' }
function chunk(type, data) {
  const head = Buffer.from(`${type}    `)
  head.writeUInt32BE(head.length + data.length, 4)
  return Buffer.concat([head, data])
}

for (const folder of ['build/icons', 'build/tray']) mkdirSync(folder, { recursive: true })

const images = await drawAll([16, 24, 32, 48, 64, 128, 256, 512], 0)
for (const { size, png } of images) writeFileSync(`build/icons/${size}x${size}.png`, png)
writeFileSync('build/icon.ico', ico(images.filter(({ size }) => size <= 256)))
// The Dock expects a tenth of the width to be free on each side.
const dock = await drawAll(Object.keys(ICNS_TYPES).map(Number), 0.1)
writeFileSync(
  'build/icon.icns',
  chunk('icns', Buffer.concat(dock.map(({ size, png }) => chunk(ICNS_TYPES[size], png)))),
)

for (const [name, [colour, plate, mark]] of Object.entries(TRAY)) {
  const layers = (below, above) => `<g color="${below}">${solid(plate)}</g><g color="${above}">${mark}</g>`
  writeFileSync(`build/tray/${name}.png`, await draw(svg(layers(colour, '#fff')), 64))
  // A template is a shape alone, so the mark is cut out of the plate.
  const template = svg(`<mask id="m">${layers('#fff', '#000')}</mask><rect width="32" height="32" mask="url(#m)"/>`)
  writeFileSync(`build/tray/${name}Template.png`, await draw(template, 16))
  writeFileSync(`build/tray/${name}Template@2x.png`, await draw(template, 32))
}

await browser.close()
