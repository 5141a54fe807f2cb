/**
 * The header that both hosts send with the page. It allows no inline script, style element or style attribute:
 * Svelte and bits-ui set styles through the CSS object model, which the policy leaves alone.
 */
export const CONTENT_POLICY = [
  "default-src 'self'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')
