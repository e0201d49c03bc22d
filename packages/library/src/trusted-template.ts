/** Text that may be rendered. It is a class, so that no JSON from outside can pass for one. */
export class TrustedTemplate {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

/** Lets a variable or an argument be rendered. A template can run commands, so never mark text from outside. */
export function trustTemplate(text: string): TrustedTemplate {
  return new TrustedTemplate(text);
}
