import { existsSync, readFileSync } from 'node:fs'
import tls from 'node:tls'

/** Where Debian, Fedora, openSUSE and Alpine keep the certificates that they trust. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
]

/** Node reads the stores of macOS and Windows from 22.15 on. */
const { getCACertificates } = tls as { getCACertificates?(store: 'system'): string[] }

let context: tls.SecureContext | undefined

/** Node's own authorities, with those that the system or the user has added. */
export function trustedCertificates(): tls.SecureContext {
  if (context) return context
  const { SSL_CERT_FILE = BUNDLES.find(existsSync), NODE_EXTRA_CA_CERTS } = process.env
  const files = [SSL_CERT_FILE ?? '', NODE_EXTRA_CA_CERTS ?? ''].filter(existsSync)
  const added = files.map((file) => readFileSync(file, 'utf8'))
  context = tls.createSecureContext({
    ca: [...tls.rootCertificates, ...(getCACertificates?.('system') ?? []), ...added],
  })
  return context
}
