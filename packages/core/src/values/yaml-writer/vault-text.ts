import { TemplateObject } from '../value.js';

/** A vault value that stays encrypted, to be written as `!vault`. */
export class VaultText extends TemplateObject {
  readonly typeName = 'vault';

  constructor(readonly ciphertext: string) {
    super();
  }

  attribute(): undefined {
    return undefined;
  }

  override repr(): string {
    return this.ciphertext;
  }
}
