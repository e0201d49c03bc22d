/** Text that may be rendered. It is a class, so that untrusted JSON cannot imitate it. */
export class TrustedTemplate {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

/** Marks text in a variable or an argument as a template. A template can run commands, so never mark untrusted text. */
export function trustTemplate(text: string): TrustedTemplate {
  return new TrustedTemplate(text);
}
