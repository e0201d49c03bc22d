import type { ModuleDocs } from './module-doc.js';
import { attributeOptions, backup, validate_certs } from './shared-options.js';

const requestOptions = {
  ...attributeOptions,
  headers: 'Request headers, by name.',
  force: 'Request the content even if `dest` looks up to date, and bypass caches.',
  http_agent: 'The `User-Agent` header.',
  use_proxy: "Use the proxy that the host's environment names.",
  validate_certs,
  url_username: 'The user for Basic or Digest authentication.',
  url_password: 'The password for Basic or Digest authentication.',
  force_basic_auth: 'Send Basic credentials with the first request, without waiting for a 401.',
  client_cert: 'A PEM file on the host with the TLS client certificate, and optionally its key.',
  client_key: "A PEM file on the host with the client certificate's key.",
  ciphers: 'The TLS ciphers to offer, by their OpenSSL names.',
  decompress: 'Decompress a response that has `Content-Encoding: gzip`.',
  unredirected_headers: 'Headers that are not sent again after a redirect.',
  use_gssapi: 'Authenticate with Kerberos. `true` needs the bridge.',
  use_netrc: "Take credentials from the host's `~/.netrc` if the task gives none.",
  timeout: 'Seconds of silence after which the request fails.',
};

export const netDocs: ModuleDocs = {
  'ansible.builtin.get_url': {
    summary: "Downloads a file to the host, over the host's network.",
    options: {
      ...requestOptions,
      backup,
      url: 'An HTTP, HTTPS or `file://` URL. FTP needs the bridge.',
      dest: 'The file to write. In a directory, the file is named by the server or the URL.',
      checksum:
        '`ALGORITHM:VALUE`, or `ALGORITHM:URL` for a list of checksums. A download must match it, and is skipped if `dest` already does.',
      sha256sum: 'An older form of `checksum: sha256:VALUE`. It gives a warning.',
      tmp_dest: 'Has no effect: the file is staged beside `dest`.',
    },
    example: `
- name: Download the release, and verify it
  ansible.builtin.get_url:
    url: https://downloads.example.org/shop-1.4.tar.gz
    checksum: sha256:https://downloads.example.org/SHA256SUMS
    dest: /var/cache/shop-1.4.tar.gz
    mode: '0644'`,
  },
  'ansible.builtin.uri': {
    summary: "Sends an HTTP request from the host's network, and returns the status, the headers and any JSON.",
    options: {
      ...requestOptions,
      url: 'An HTTP or HTTPS URL.',
      method: 'The HTTP method.',
      body: "The request's body: text, or data for `body_format` to encode.",
      body_format: 'How to encode `body`, which also sets `Content-Type`. `form-multipart` needs the bridge.',
      src: 'A file on the controller to send as the body.',
      remote_src: '`src` is on the host.',
      dest: 'A file or directory on the host to save the response in.',
      return_content: "Return the response's body as `content`.",
      status_code: 'The status codes that count as success.',
      follow_redirects:
        '`safe` follows redirects only for GET and HEAD, `all` for any method, and `none` never. The others are older values.',
      creates: 'A path on the host. No request is sent if it exists.',
      removes: 'A path on the host. The request is sent only if it exists.',
      ca_path: 'A PEM file on the host with the only certificate authorities to trust.',
      unix_socket: 'A Unix socket on the host to connect to. The host needs `curl`.',
    },
    example: `
- name: Check that the shop is healthy
  ansible.builtin.uri:
    url: https://shop.example.org/health.json
  register: health
  failed_when: health.json.status != 'up'`,
  },
  'ansible.builtin.wait_for': {
    summary: 'Waits until a TCP port opens or closes, or a file appears or disappears, as the host sees it.',
    options: {
      host: 'The address to connect to.',
      port: 'The TCP port to check.',
      path: 'The file to check.',
      state:
        '`started` or `present` waits for the port or file, `stopped` or `absent` for its end, and `drained` until the port has no connections.',
      search_regex: 'A regular expression that must appear in the file, or in what the port sends.',
      timeout: 'Seconds to wait before failing. Without `port` or `path`, the task only sleeps this long.',
      connect_timeout: 'Seconds to wait for each connection attempt.',
      delay: 'Seconds to wait before the first check.',
      sleep: 'Seconds between checks.',
      msg: 'The message to fail with at the timeout.',
      exclude_hosts: 'For `drained`, the IPv4 addresses whose connections do not count.',
      active_connection_states: 'For `drained`, the TCP states that count as a connection.',
    },
    example: `
- name: Wait until the web server listens
  ansible.builtin.wait_for:
    port: 443
    timeout: 60`,
  },
};
