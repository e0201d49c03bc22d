// The manual of the native modules. Only tsible-doc and the docs generator import it, so a playbook run never loads it.
import { accountDocs } from './accounts.js';
import { commandDocs } from './commands.js';
import { controlDocs } from './control.js';
import { factDocs } from './facts.js';
import { fileDocs } from './files.js';
import { firewallDocs } from './firewall.js';
import { gitDocs } from './git.js';
import { kubernetesDocs } from './kubernetes.js';
import type { ModuleDocs } from './module-doc.js';
import { netDocs } from './net.js';
import { packageSourceDocs } from './package-sources.js';
import { packageDocs } from './packages.js';
import { serviceDocs } from './services.js';
import { systemDocs } from './system.js';
import { textFileDocs } from './text-files.js';

export const moduleDocs: ModuleDocs = {
  ...accountDocs,
  ...commandDocs,
  ...controlDocs,
  ...factDocs,
  ...fileDocs,
  ...firewallDocs,
  ...gitDocs,
  ...kubernetesDocs,
  ...netDocs,
  ...packageDocs,
  ...packageSourceDocs,
  ...serviceDocs,
  ...systemDocs,
  ...textFileDocs,
};
