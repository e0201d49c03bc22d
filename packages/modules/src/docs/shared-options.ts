const labelPart = (part: string): string =>
  `The ${part} in the file's SELinux label. \`_default\` takes it from the policy.`;

export const attributeOptions = {
  mode: "Permissions, as quoted octal (`'0644'`) or symbolic (`u=rw,g=r`).",
  owner: 'The user who owns the file, by name or uid.',
  group: "The file's group, by name or gid.",
  seuser: labelPart('user'),
  serole: labelPart('role'),
  setype: labelPart('type'),
  selevel: labelPart('level'),
  attributes: 'File flags as `chattr` takes them: `+i` adds one, `-i` removes it, and `i` alone clears the others.',
  unsafe_writes:
    'Write in place if the file cannot be replaced atomically, as with a bind mount. A fault can then leave it half written.',
};

export const backup = 'Keep a timestamped copy of the file before changing it.';

export const writeOptions = {
  ...attributeOptions,
  backup,
  validate:
    'A command that must accept the new content before it is installed. `%s` stands for the staged file. No shell is used.',
};

export const decrypt = 'Decrypt source files on the controller that are encrypted with a vault.';

export const validate_certs = "Verify the server's TLS certificate.";
