import { arg, defineFilter } from '../define.js';
import { hashPassword, makeSalt } from '../password-hash.js';

export const passwordHash = defineFilter({
  name: 'ansible.builtin.password_hash',
  input: arg.str(),
  args: {
    hashtype: arg.str('sha512'),
    salt: arg.optional(arg.text()),
    salt_size: arg.optional(arg.int()),
    rounds: arg.optional(arg.int()),
    ident: arg.optional(arg.text()),
  },
  apply: (password, { hashtype, salt, salt_size, rounds, ident }, context) =>
    hashPassword(password, hashtype, { salt: salt || makeSalt(hashtype, context, salt_size), rounds, ident }, context),
});
