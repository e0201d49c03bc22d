import { didYouMean, ParseError, TsibleError } from '../../errors/index.js';
import { positionOf, positionOfKey } from '../../files/index.js';
import {
  Dict,
  Expression,
  isTruthy,
  parseBoolean,
  type Raw,
  Template,
  toText,
  type Value,
  writtenText,
} from '../../values/index.js';
import type { Group, InventoryHost } from '../inventory.js';
import type { SourceContext } from './source.js';

const OPTIONS = [
  'plugin',
  'strict',
  'compose',
  'groups',
  'keyed_groups',
  'leading_separator',
  'use_vars_plugins',
  'use_extra_vars',
];

/** The `constructed` plugin: variables and groups made from what earlier sources say about each host. */
export async function readConstructed(config: Dict<Raw>, context: SourceContext): Promise<void> {
  const unknown = config
    .keys()
    .map(toText)
    .find((key) => !OPTIONS.includes(key));
  if (unknown !== undefined) {
    throw new ParseError('inventory-syntax', `The constructed plugin has no option '${unknown}'.`, {
      position: positionOfKey(config, unknown),
      hint: didYouMean(unknown, OPTIONS),
    });
  }
  const rules = new Rules(config, context);
  for (const host of [...context.inventory.hosts.values()]) await rules.apply(host);
}

class Rules {
  constructor(
    private readonly config: Dict<Raw>,
    private readonly context: SourceContext,
  ) {}

  async apply(host: InventoryHost): Promise<void> {
    const { inventory } = this.context;
    const [compose, groups] = [this.#mapping(this.config.get('compose')), this.#mapping(this.config.get('groups'))];
    for (const name of compose.keys()) {
      const value = await this.#evaluate(compose, name, host);
      if (value !== undefined) inventory.setVariables(host, [[name, value]]);
    }
    for (const name of groups.keys()) {
      if (isTruthy((await this.#evaluate(groups, name, host)) ?? false))
        inventory.join(host, this.#group(toText(name)));
    }
    const keyed = this.config.get('keyed_groups') ?? [];
    const rules: Raw[] = Array.isArray(keyed) ? keyed : [keyed];
    for (const rule of rules) await this.#applyKeyed(this.#mapping(rule), host);
  }

  async #applyKeyed(rule: Dict<Raw>, host: InventoryHost): Promise<void> {
    const { inventory } = this.context;
    const key = await this.#evaluate(rule, 'key', host);
    const [prefix, separator] = [writtenText(rule.get('prefix') ?? ''), writtenText(rule.get('separator') ?? '_')];
    const lead = prefix === '' && !flag(this.config, 'leading_separator', true) ? '' : prefix + separator;
    const written: Raw = rule.get('parent_group') ?? '';
    const parent = writtenText(
      (written instanceof Template ? await this.#evaluate(rule, 'parent_group', host) : written) ?? '',
    );
    for (const name of keyedNames(key, rule, separator)) {
      const group = this.#group(lead + name);
      inventory.join(host, group);
      if (parent !== '') inventory.addChild(this.#group(parent), group);
    }
  }

  /** Without `strict`, an expression that fails for a host just does not apply to it. */
  async #evaluate(owner: Dict<Raw>, key: Value, host: InventoryHost): Promise<Value | undefined> {
    try {
      const varsFiles = flag(this.config, 'use_vars_plugins', false);
      // The conditions of `groups` never see extra variables (`settings/files-and-folders`).
      const extraVars =
        owner !== this.config.get('groups') &&
        flag(this.config, 'use_extra_vars', this.context.settings.inventoryUsesExtraVars);
      const written: Raw = owner.get(key) ?? null;
      const isText = key === 'parent_group' && written instanceof Template;
      return await this.context.evaluate(
        isText ? written : new Expression(writtenText(written), positionOf(owner, key)),
        host,
        { varsFiles, extraVars },
      );
    } catch (error) {
      if (!(error instanceof TsibleError) || flag(this.config, 'strict', false)) throw error;
      return undefined;
    }
  }

  #group(name: string): Group {
    return this.context.inventory.addGroup(name.replace(/^[\d\W]|\W/g, '_'));
  }

  #mapping(value: Raw | undefined): Dict<Raw> {
    if (value instanceof Dict) return value;
    if (value === undefined || value === null) return new Dict();
    throw new ParseError('inventory-syntax', 'compose, groups and each of keyed_groups must be a mapping.', {
      position: positionOf(this.config),
    });
  }
}

function keyedNames(key: Value | undefined, rule: Dict<Raw>, separator: string): string[] {
  const fallback = rule.get('default_value');
  const orDefault = (value: Value): string =>
    (value === '' || value === null) && fallback !== undefined ? writtenText(fallback) : toText(value);
  if (key instanceof Dict) {
    const joins = (value: Value): boolean =>
      value !== '' || fallback !== undefined || flag(rule, 'trailing_separator', true);
    return Array.from(key, ([name, value]) =>
      joins(value) ? `${toText(name)}${separator}${orDefault(value)}` : toText(name),
    );
  }
  if (Array.isArray(key)) return key.map(orDefault);
  if (key === undefined || (!isTruthy(key) && fallback === undefined)) return [];
  return [orDefault(key)];
}

function flag(options: Dict<Raw>, name: string, fallback: boolean): boolean {
  return parseBoolean(writtenText(options.get(name) ?? null)) ?? fallback;
}
