// Preloaded into the commands of a case. It writes each native module that runs, and its options, to descriptor 9.
import { subscribe } from 'node:diagnostics_channel';
import { writeSync } from 'node:fs';

// The programs that a task starts do not inherit the descriptor.
delete process.env.NODE_OPTIONS;

subscribe('tsible:module-run', ({ module, options }) =>
  writeSync(9, [module, ...options.map((option) => `${module} ${option}`), ''].join('\n')),
);
