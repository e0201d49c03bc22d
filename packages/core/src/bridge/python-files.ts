import { fileURLToPath } from 'node:url';
import { isFile } from '../files/index.js';

/** The path of one of tsible's own Python files, which are beside the bundle in `dist`, or beside `src`. */
export function pythonFile(name: string): string {
  const [bundled = '', inSource = ''] = ['./python/', '../../python/'].map((folder) =>
    fileURLToPath(new URL(folder + name, import.meta.url)),
  );
  return isFile(bundled) ? bundled : inSource;
}
