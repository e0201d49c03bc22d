import type { Value } from '../../values/index.js';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**' | '~';
export type ComparisonOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

export interface ArgumentNodes {
  readonly positional: readonly Expr[];
  readonly keywords: readonly (readonly [string, Expr])[];
  /** `*list` */
  readonly spread?: Expr | undefined;
  /** `**dict` */
  readonly spreadKeywords?: Expr | undefined;
}

export interface Parameter {
  readonly name: string;
  readonly fallback: Expr | undefined;
}

/**
 * Block forms of `set`, `filter`, `macro` and `call` have no statement of their own:
 * their bodies are the expressions `capture` and `macro`.
 */
export type Expr = Readonly<
  { offset: number } & (
    | { kind: 'literal'; value: Value }
    | { kind: 'name'; name: string }
    | { kind: 'list' | 'tuple'; items: readonly Expr[] }
    | { kind: 'dict'; entries: readonly (readonly [Expr, Expr])[] }
    | { kind: 'attribute'; object: Expr; name: string }
    | { kind: 'item'; object: Expr; key: Expr }
    | { kind: 'slice'; object: Expr; bounds: readonly (Expr | undefined)[] }
    | { kind: 'call'; callee: Expr; args: ArgumentNodes }
    | { kind: 'filter' | 'test'; input: Expr; name: string; args: ArgumentNodes }
    | { kind: 'not' | 'negative' | 'positive'; operand: Expr }
    | { kind: 'and' | 'or'; left: Expr; right: Expr }
    | { kind: 'arithmetic'; operator: ArithmeticOperator; left: Expr; right: Expr }
    | { kind: 'comparison'; first: Expr; rest: readonly (readonly [ComparisonOperator, Expr])[] }
    | { kind: 'conditional'; condition: Expr; whenTrue: Expr; whenFalse: Expr | undefined }
    | { kind: 'capture'; body: Body }
    | { kind: 'macro'; name: string; parameters: readonly Parameter[]; body: Body }
  )
>;

/** What can be assigned to. */
export type Target =
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'member'; readonly namespace: string; readonly name: string }
  | { readonly kind: 'tuple'; readonly items: readonly Target[] };

export type Statement = Readonly<
  { offset: number } & (
    | { kind: 'text'; text: string }
    | { kind: 'output'; value: Expr }
    | { kind: 'if'; condition: Expr; body: Body; otherwise: Body }
    | {
        kind: 'for';
        target: Target;
        items: Expr;
        filter: Expr | undefined;
        recursive: boolean;
        body: Body;
        otherwise: Body;
      }
    | { kind: 'break' | 'continue' }
    | { kind: 'set'; target: Target; value: Expr }
    | { kind: 'do'; value: Expr }
    | { kind: 'with'; bindings: readonly (readonly [Target, Expr])[]; body: Body }
    | { kind: 'autoescape'; enabled: Expr; body: Body }
    | { kind: 'block'; name: string; scoped: boolean; required: boolean; body: Body }
    | { kind: 'extends'; template: Expr }
    | { kind: 'include'; template: Expr; ignoreMissing: boolean; withContext: boolean }
    | { kind: 'import'; template: Expr; alias: string; withContext: boolean }
    | { kind: 'from'; template: Expr; names: readonly (readonly [name: string, alias: string])[]; withContext: boolean }
  )
>;

export type Body = readonly Statement[];

/** The member of `Expr` or `Statement` that has this kind. */
export type Node<K extends (Expr | Statement)['kind']> = (Expr | Statement) & { readonly kind: K };
