import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { reasonOf } from '@tsible/core/text';
import { TsibleError } from '@tsible/library';
import { CommandLineError, usageError } from '../../options/errors.js';
import type { Session } from '../command.js';
import type { Operands } from './operands.js';

/** The content of each file. A name that ends with a slash is an empty directory. */
type Skeleton = Readonly<Record<string, string>>;

export async function init(
  { args, settings, output }: Session<string>,
  { kind = 'role', names }: Operands,
): Promise<void> {
  const [name, stray] = names;
  if (!name || stray !== undefined) throw new CommandLineError('Exactly one name is required.');
  if (settings.get(`${kind}_skeleton`) !== undefined)
    throw usageError('setting-unsupported', `The setting ${kind}_skeleton is not implemented.`, 'Use ansible-galaxy.');
  if (kind === 'collection' && !/^[a-zA-Z_]\w*\.[a-zA-Z_]\w*$/.test(name))
    throw new CommandLineError(
      `'${name}' is not the name of a collection.`,
      'A name has the form namespace.collection.',
    );
  const folder = join(args.last('initPath') ?? '.', kind === 'role' ? name : name.replace('.', '/'));
  if (existsSync(folder) && !args.has('force')) {
    const hint = "--force replaces the skeleton's files in it.";
    throw new TsibleError({ code: 'galaxy-occupied', message: `${folder} exists already.`, hint });
  }
  write(folder, kind === 'role' ? roleSkeleton(basename(name)) : collectionSkeleton(name));
  output.line(`- ${kind === 'role' ? 'Role' : 'Collection'} ${name} was created successfully`);
}

function write(folder: string, skeleton: Skeleton): void {
  try {
    for (const [name, content] of Object.entries(skeleton)) {
      const [path, isDirectory] = [join(folder, name), name.endsWith('/')];
      mkdirSync(isDirectory ? path : dirname(path), { recursive: true });
      if (!isDirectory) writeFileSync(path, content);
    }
  } catch (error) {
    throw new TsibleError({ code: 'file-unwritable', message: `Could not write '${folder}': ${reasonOf(error)}.` });
  }
}

function roleSkeleton(name: string): Skeleton {
  return {
    'README.md': `# ${name}\n\nSay what the role does, and which variables it takes.\n`,
    'defaults/main.yml': '---\n# Variables that users of the role may override.\n',
    'files/': '',
    'handlers/main.yml': '---\n# Tasks that run when they are notified.\n',
    'meta/main.yml': `---
galaxy_info:
  author: your name
  description: what the role does
  license: your licence
  min_ansible_version: "2.19"
  galaxy_tags: []
dependencies: []
`,
    'tasks/main.yml': '---\n# The tasks of the role.\n',
    'templates/': '',
    'tests/inventory': 'localhost\n',
    'tests/test.yml': `---\n- hosts: localhost\n  roles:\n    - ${JSON.stringify(name)}\n`,
    'vars/main.yml': '---\n# Variables that outrank those of the inventory.\n',
  };
}

function collectionSkeleton(fullName: string): Skeleton {
  const [namespace, name] = fullName.split('.');
  return {
    'README.md': `# ${fullName}\n\nSay what the collection holds.\n`,
    'docs/': '',
    'galaxy.yml': `---
namespace: "${namespace}"
name: "${name}"
version: 1.0.0
readme: README.md
authors:
  - your name
description: what the collection holds
license: []
tags: []
dependencies: {}
build_ignore: []
`,
    'meta/runtime.yml': '---\nrequires_ansible: ">=2.19.0"\n',
    'plugins/': '',
    'roles/': '',
  };
}
