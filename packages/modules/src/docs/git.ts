import type { ModuleDocs } from './module-doc.js';

export const gitDocs: ModuleDocs = {
  'ansible.builtin.git': {
    summary: 'Clones a git repository on the host, or updates the clone to a branch, tag or commit.',
    options: {
      repo: "The repository's URL or path.",
      dest: "The clone's directory. It is required unless `clone` is off.",
      version: 'The branch, tag or commit to check out.',
      remote: 'The name of the remote.',
      refspec: 'One more refspec to fetch, for a commit that no branch or tag reaches.',
      reference: 'A repository on the host to borrow objects from when cloning.',
      depth: 'Make a shallow clone of this many commits. With a commit as `version`, it needs `refspec`.',
      force: 'Discard local changes and unpushed commits, instead of failing.',
      clone: "Clone if `dest` has no clone. With `false`, only report the remote's commit.",
      update: 'Update an existing clone.',
      bare: 'Make a bare repository, with no working tree.',
      single_branch: 'Clone only the history of `version`.',
      recursive: 'Also check out submodules.',
      track_submodules: 'Update submodules to the tips of their branches instead of their recorded commits.',
      verify_commit: 'Require a valid GPG signature on the commit or tag before checking it out.',
      gpg_allowlist: 'With `verify_commit`, the fingerprints of the primary keys that may have signed.',
      accept_hostkey: "Do not check the git server's SSH host key.",
      accept_newhostkey: 'Accept an unknown SSH host key, but refuse a changed one.',
      key_file: 'The SSH private key on the host to log in with.',
      ssh_opts: 'More arguments for `ssh`.',
      executable: 'The path of `git`.',
      umask: "The umask for git's files, as quoted octal.",
      archive: 'Also write the checked-out tree to this archive. Its extension chooses the format.',
      archive_prefix: 'A prefix for every path in `archive`.',
      separate_git_dir: "Keep the repository's data in this directory instead of `.git`.",
    },
    example: `
- name: Check out the release
  ansible.builtin.git:
    repo: https://git.example.org/shop.git
    dest: /srv/shop
    version: v1.4`,
  },
};
