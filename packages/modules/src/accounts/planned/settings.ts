import type { Host } from '@tsible/core/module';
import { linesOf, wholeFile } from '../../shared/text-file.js';

/** The defaults of the shadow tools, which an earlier task may have edited. */
export class Settings {
  /** `overrides` are the `KEY=VALUE` arguments of the option `-K`. */
  static async read(host: Host, overrides: readonly string[] = []): Promise<Settings> {
    const { files } = await host.files.inspect([wholeFile('/etc/login.defs'), wholeFile('/etc/default/useradd')]);
    const [loginDefs = '', useradd = ''] = files.map(({ content }) => content?.toString());
    return new Settings(loginDefs, useradd, overrides);
  }

  readonly #loginDefs: ReadonlyMap<string, string>;
  readonly #useradd: ReadonlyMap<string, string>;

  constructor(loginDefs: string, useradd: string, overrides: readonly string[]) {
    const defined = pairsIn(linesOf(loginDefs), /^\s*(\w+)\s+"?([^"]*?)"?\s*$/);
    this.#loginDefs = new Map([...defined, ...pairsIn(overrides, /^(\w+)=(.*)/)]);
    this.#useradd = new Map(pairsIn(linesOf(useradd), /^(\w+)=(.*)/));
  }

  text(key: string): string | undefined {
    return this.#loginDefs.get(key);
  }

  isOn(key: string): boolean {
    return this.text(key)?.toLowerCase() === 'yes';
  }

  /** As in C, a leading 0 means octal. */
  number(key: string, fallback: number): number {
    const text = this.text(key) ?? '';
    if (/^0[0-7]+$/.test(text)) return Number.parseInt(text, 8);
    return /^(?:-?\d+|0x[\da-f]+)$/i.test(text) ? Number(text) : fallback;
  }

  /** A line of /etc/default/useradd. */
  forNewUser(key: string): string | undefined {
    return this.#useradd.get(key);
  }

  /** Undefined where mail is kept in the home. */
  mailboxOf(user: string): string | undefined {
    const folder = this.text('MAIL_DIR') ?? (this.text('MAIL_FILE') === undefined ? '/var/mail' : undefined);
    return folder && `${folder}/${user}`;
  }
}

function pairsIn(lines: readonly string[], pattern: RegExp): [string, string][] {
  return lines.flatMap((line): [string, string][] => {
    const [, key, value = ''] = pattern.exec(line) ?? [];
    return key === undefined ? [] : [[key, value]];
  });
}
