import type { ModuleDocs } from './module-doc.js';
import { attributeOptions, validate_certs } from './shared-options.js';

const NO_PYTHON = 'Has no effect: the module needs no Python library.';

export const packageSourceDocs: ModuleDocs = {
  'ansible.builtin.apt_key': {
    summary:
      'Adds or removes a signing key with `apt-key`. Where that program is gone, use `signed_by` of `deb822_repository`.',
    options: {
      id: "The key's id or fingerprint. With it, a key that is already installed is not downloaded.",
      data: 'The key as ASCII-armoured text.',
      file: "The key's file on the host.",
      url: 'The URL of the key.',
      keyserver: 'A keyserver to fetch `id` from.',
      keyring: "The keyring file to change, instead of apt's main one.",
      state: 'Whether the key should be trusted.',
      validate_certs,
    },
    example: `
- name: Trust the vendor's signing key
  ansible.builtin.apt_key:
    url: https://packages.example.org/key.asc
    keyring: /etc/apt/trusted.gpg.d/vendor.gpg`,
  },
  'ansible.builtin.apt_repository': {
    summary: 'Adds or removes an apt source in the one-line format.',
    options: {
      repo: "The source's line, which starts with `deb` or `deb-src`. A `ppa:` source needs the bridge.",
      state: 'Whether the source should be configured.',
      filename:
        'The name of its file in `/etc/apt/sources.list.d`, without `.list`. By default it is made from the URL.',
      mode: 'The permissions of that file. A new one gets 0644.',
      update_cache: 'Run `apt-get update` after a change. If that fails, the change is undone.',
      update_cache_retries: 'How many times to try the update.',
      update_cache_retry_max_delay: 'The longest pause between tries, in seconds.',
      codename: "The distribution's codename, only for a `ppa:` source.",
      validate_certs: 'Verify TLS certificates, only for a `ppa:` source.',
      install_python_apt: NO_PYTHON,
    },
    example: `
- name: Add the vendor's packages
  ansible.builtin.apt_repository:
    repo: deb https://packages.example.org/debian ./
    filename: vendor`,
  },
  'ansible.builtin.deb822_repository': {
    summary:
      'Writes or removes an apt source in the deb822 format, with its signing key. It does not update the package lists.',
    options: {
      name: "The source's name, which also names its `.sources` file.",
      state: '`absent` removes the file and any key that was downloaded for it.',
      types: 'Binary packages, source packages or both.',
      uris: "The repository's base URLs.",
      suites: 'Its suites, such as `bookworm`, or a path that ends with a slash.',
      components: 'Its components, such as `main`.',
      architectures: 'The architectures to download indexes for.',
      signed_by:
        'The signing key: a URL to download into `/etc/apt/keyrings`, a path, a fingerprint, or ASCII-armoured text.',
      enabled: 'Whether apt uses the source.',
      trusted: 'Trust the source even without a valid signature.',
      allow_insecure: 'Allow an unsigned repository.',
      allow_weak: 'Allow a signature with a weak algorithm.',
      allow_downgrade_to_insecure: 'Allow a repository that was signed to become unsigned.',
      by_hash: 'Download indexes by their hashes.',
      check_date: 'Reject a Release file whose date is in the future.',
      check_valid_until: 'Reject a Release file that has expired.',
      date_max_future: "How many seconds in the future a Release file's date may be.",
      inrelease_path: 'The path of the InRelease file, relative to its usual directory.',
      languages: 'The languages to download descriptions in.',
      pdiffs: 'Update indexes from diffs.',
      targets: 'The kinds of index to download.',
      mode: 'The permissions of the `.sources` file.',
      install_python_debian: NO_PYTHON,
    },
    example: `
- name: Add the vendor's repository and its key
  ansible.builtin.deb822_repository:
    name: vendor-tools
    uris: https://packages.example.org/tools
    suites: stable
    components: main
    signed_by: https://packages.example.org/key.asc`,
  },
  'ansible.builtin.rpm_key': {
    summary: 'Imports a signing key into the RPM database, or removes one.',
    options: {
      key: "The key's URL or its file on the host. For `state: absent`, its id is enough.",
      state: 'Whether the key should be trusted.',
      fingerprint: 'Fingerprints that the key file must all contain before it is imported.',
      validate_certs,
    },
    example: `
- name: Trust the vendor's signing key
  ansible.builtin.rpm_key:
    key: https://packages.example.org/key.asc`,
  },
  'ansible.builtin.yum_repository': {
    summary:
      'Writes or removes a repository in a `.repo` file for dnf or yum. Most options are written as the settings of the same names.',
    options: {
      ...attributeOptions,
      name: "The repository's id, which names its section.",
      description: 'Its readable name. It is required with `state: present`.',
      file: "The file's name without `.repo`. By default it is `name`.",
      reposdir: 'The directory of the file.',
      state: 'Whether the repository should be configured. The file is deleted with its last repository.',
      async: 'Download in parallel (yum only).',
      bandwidth: 'The available bandwidth in bytes a second, for a `throttle` that is a percentage.',
      baseurl: "The repository's URLs. One of `baseurl`, `metalink` and `mirrorlist` is required.",
      cost: 'Among repositories with the same package, the one with the lowest cost is used.',
      countme: 'Let the mirrors count this system once a week.',
      deltarpm_metadata_percentage:
        "The largest size of delta metadata to download, as a percentage of the packages' size.",
      deltarpm_percentage: "The largest size of a delta to use, as a percentage of the package's size.",
      enabled: 'Whether the repository is used by default.',
      enablegroups: 'Allow package groups from this repository.',
      exclude: 'Package names or globs to hide.',
      failovermethod: 'Whether to try the URLs in order or from a random one (yum only).',
      gpgcakey: 'The URL of a key that vouches for the signing keys.',
      gpgcheck: "Verify the packages' signatures.",
      gpgkey: 'The URLs of the signing keys.',
      http_caching: 'What HTTP caches may keep.',
      include: 'The URL of another configuration file to include.',
      includepkgs: 'The only package names or globs to use.',
      ip_resolve: 'The IP version to resolve names to.',
      keepalive: 'Reuse HTTP connections.',
      metadata_expire: 'How long cached metadata is valid, such as `6h`.',
      metadata_expire_filter: 'The read-only commands that may use expired metadata.',
      metalink: 'The URL of a metalink file that lists the mirrors.',
      mirrorlist: 'The URL of a list of mirrors.',
      mirrorlist_expire: 'Seconds for which the cached mirror list is valid.',
      module_hotfixes: 'Exempt these packages from modular filtering.',
      username: 'The user for basic authentication.',
      password: 'The password for basic authentication.',
      priority: "The repository's priority. The lowest number wins.",
      protect: 'Keep other repositories from updating these packages.',
      proxy: 'The URL of a proxy, or `_none_` to bypass the global one.',
      proxy_username: 'The user for the proxy.',
      proxy_password: 'The password for the proxy.',
      repo_gpgcheck: "Verify the metadata's signature.",
      retries: 'How many times to try a download.',
      s3_enabled: 'Fetch from Amazon S3, with the plugin for it.',
      skip_if_unavailable: 'Continue without this repository if it cannot be reached.',
      ssl_check_cert_permissions: 'Check that the certificate files are readable before using the repository.',
      sslcacert: 'The path of the certificate authorities to trust.',
      sslclientcert: 'The path of the TLS client certificate.',
      sslclientkey: "The path of the client certificate's key.",
      sslverify: validate_certs,
      throttle: 'The download rate limit, in bytes a second or as a percentage of `bandwidth`.',
      timeout: 'Seconds to wait for a connection.',
      ui_repoid_vars: "The variables to show after the repository's id in listings.",
    },
    example: `
- name: Add the vendor's repository
  ansible.builtin.yum_repository:
    name: vendor
    description: Vendor packages
    baseurl: https://packages.example.org/el$releasever/
    gpgcheck: true
    gpgkey: https://packages.example.org/key.asc`,
  },
};
