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
  for (const key of config.keys().map(toText)) {
    if (OPTIONS.includes(key)) continue;
    const hint = didYouMean(key, OPTIONS) ?? '';
    context.warn(`The constructed plugin has no option '${key}'. ${hint}`.trim(), positionOfKey(config, key));
  }
  const rules = new Rules(config, context);
  for (const host of [...context.inventory.hosts.values()]) await rules.apply(host);
}

interface Membership {
  readonly name: string;
  /** It is empty if the group gets no parent. */
  readonly parent: string;
}

class Rules {
  constructor(
    private readonly config: Dict<Raw>,
    private readonly context: SourceContext,
  ) {}

  /** No entry of `compose` sees what another gives, and no rule sees the groups of another (`inventory/constructed-order`). */
  async apply(host: InventoryHost): Promise<void> {
    const { inventory } = this.context;
    inventory.setVariables(host, await this.#composed(host));
    const groups = this.#mapping(this.config.get('groups'));
    const memberships: Membership[] = [];
    try {
      for (const name of groups.keys()) {
        if (isTruthy((await this.#evaluate(groups, name, host)) ?? false))
          memberships.push({ name: toText(name), parent: '' });
      }
      const keyed = this.config.get('keyed_groups') ?? [];
      const rules: Raw[] = Array.isArray(keyed) ? keyed : [keyed];
      for (const rule of rules) memberships.push(...(await this.#keyed(this.#mapping(rule), host)));
    } finally {
      for (const { name, parent } of memberships) {
        const group = this.#group(name);
        inventory.join(host, group);
        if (parent !== '') inventory.addChild(this.#group(parent), group);
      }
    }
  }

  async #composed(host: InventoryHost): Promise<[Value, Value][]> {
    const compose = this.#mapping(this.config.get('compose'));
    const composed: [Value, Value][] = [];
    for (const name of compose.keys()) {
      const value = await this.#evaluate(compose, name, host);
      if (value !== undefined) composed.push([name, value]);
    }
    return composed;
  }

  async #keyed(rule: Dict<Raw>, host: InventoryHost): Promise<Membership[]> {
    const key = await this.#evaluate(rule, 'key', host);
    const [prefix, separator] = [writtenText(rule.get('prefix') ?? ''), writtenText(rule.get('separator') ?? '_')];
    const lead = prefix === '' && !flag(this.config, 'leading_separator', true) ? '' : prefix + separator;
    const written: Raw = rule.get('parent_group') ?? '';
    const parent = writtenText(
      (written instanceof Template ? await this.#evaluate(rule, 'parent_group', host) : written) ?? '',
    );
    return keyedNames(key, rule, separator).map((name) => ({ name: lead + name, parent }));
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
      (value !== '' && value !== null) || fallback !== undefined || flag(rule, 'trailing_separator', true);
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
