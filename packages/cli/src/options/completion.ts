import { quoteShellWord } from '@tsible/core/text';
import { CommandLineError } from './errors.js';
import type { CommandLine, Option, Options } from './option.js';

/** A script that completes a command's options, made from the same table as its help. */
export function completionScript(command: CommandLine<Options>, shell: string): string {
  if (shell === 'bash') return bashScript(command);
  if (shell === 'zsh') return zshScript(command);
  throw new CommandLineError(`--completion takes bash or zsh, not '${shell}'.`);
}

/** A placeholder such as `text|json` lists the choices. */
function choicesOf({ value = '' }: Option): string[] {
  return value.includes('|') ? value.split('|') : [];
}

/** Where the script offers no words, bash completes file names. */
function bashScript({ name, options, operands = [] }: CommandLine<Options>): string {
  const all = Object.values(options);
  const branches = all.flatMap((option) =>
    option.value === undefined ? [] : `    ${option.flags.join('|')}) words='${choicesOf(option).join(' ')}' ;;`,
  );
  return `_${name}() {
  local words=
  case $3 in
${branches.join('\n')}
    *)
      [ "$COMP_CWORD" = 1 ] && words='${operands.join(' ')}'
      case $2 in -*) words='${all.flatMap(({ flags }) => flags).join(' ')}' ;; esac ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$2"))
}
complete -o default -F _${name} ${name}
`;
}

/** It works both when sourced and as a file on `fpath`. */
function zshScript({ name, options, operands }: CommandLine<Options>): string {
  const specs = Object.values(options).flatMap((option) => {
    const choices = choicesOf(option);
    const action = choices.length > 0 ? `(${choices.join(' ')})` : '_files';
    const help = option.help.replace(/[[\]\\]/g, '\\$&');
    return option.flags.map((flag) =>
      option.value === undefined
        ? `*${flag}[${help}]`
        : `*${flag}${flag.length > 2 ? '=' : '+'}[${help}]:value:${action}`,
    );
  });
  const first = operands === undefined ? [] : [`1:action:(${operands.join(' ')})`];
  return `#compdef ${name}
_${name}() {
  _arguments -s ${[...specs, ...first, '*:file:_files'].map((spec) => `\\\n    ${quoteShellWord(spec)}`).join(' ')}
}
if [ "$funcstack[1]" = _${name} ]; then _${name} "$@"; else compdef _${name} ${name}; fi
`;
}
