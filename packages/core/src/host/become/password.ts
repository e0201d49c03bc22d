import { TsibleError } from '../../errors/index.js';
import type { Become } from '../connections.js';
import { missingPassword, wrongPassword } from './failures.js';

/** Gives the password to the first prompt. A second prompt means that it was wrong. */
export function answerOnce(become: Become, forbidden = /[\r\n]/): () => string | TsibleError {
  let answered = false;
  return () => {
    const { password, method } = become;
    if (!password) return missingPassword(become);
    // What follows a line break would be left for the shell to run.
    if (forbidden.test(password))
      return new TsibleError('become-password', `The ${method} password holds a line break or a control character.`);
    if (answered) return wrongPassword(become);
    answered = true;
    return `${password}\n`;
  };
}
