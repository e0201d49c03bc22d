import { buffer } from 'node:stream/consumers';
import {
  type ActionContext,
  Dict,
  ModuleError,
  type Params,
  param,
  typeName,
  type Value,
  withoutPassword,
} from '@tsible/core/module';
import { contentOf } from '../../shared/describe.js';
import { download } from '../../shared/http/download.js';
import { parseUrl } from '../../shared/http/options.js';
import { openLocalFile } from '../../shared/source.js';
import { HTTP } from '../api/client.js';
import { listAt, parseDocuments, textAt, withField } from '../fields.js';
import { type K8sContext, suboptions } from '../params.js';

type Context = Omit<ActionContext<Params>, 'params'> & { readonly params: Sources };

/** The options that give or complete a task's objects. */
type Sources = Partial<
  Pick<
    K8sContext['params'],
    'resource_definition' | 'src' | 'template' | 'api_version' | 'kind' | 'name' | 'namespace' | 'generate_name'
  >
>;

const templateParams = {
  path: param.str({ required: true }),
  newline_sequence: param.str(),
  block_start_string: param.str(),
  block_end_string: param.str(),
  variable_start_string: param.str(),
  variable_end_string: param.str(),
  trim_blocks: param.bool(),
  lstrip_blocks: param.bool(),
};

const DOWNLOAD = { ...HTTP, use_proxy: true, use_netrc: true, follow_redirects: 'safe' } as const;

/** The task's objects, one for each document or item of a list, with what they lack taken from its options. */
export async function readDefinitions(context: Context): Promise<Dict[]> {
  return (await documentsOf(context)).flatMap(flatten).map((given, index) => {
    const definition = withOptions(given, context.params);
    if (textAt(definition, 'kind') !== undefined) return definition;
    throw new ModuleError('manifest-invalid', `Object ${index + 1} has no 'kind', and the task gives none.`);
  });
}

async function documentsOf(context: Context): Promise<Value[]> {
  const { resource_definition: definition, src, template } = context.params;
  if (src !== undefined) return parse(await readSource(context, src), withoutPassword(src));
  if (template === undefined || template === null) return [definition ?? new Dict()];
  const documents: Value[] = [];
  const entries: readonly Value[] = Array.isArray(template) ? template : [template];
  for (const entry of entries) {
    const given = entry instanceof Dict ? entry : Dict.of(['path', entry]);
    const { path, ...options } = await suboptions(context, 'template', templateParams, given);
    const { controller } = context;
    documents.push(parse(await controller.renderFile(controller.findFile('templates', path), options), path));
  }
  return documents;
}

/** A URL, or a file on the target. A relative path that is not there is looked for in the project. */
async function readSource(context: Context, src: string): Promise<string> {
  const { host, controller } = context;
  if (/^\w+:\/\//.test(src)) {
    const fetched = await download(context, DOWNLOAD, { url: parseUrl(src), method: 'GET', headers: {} });
    if (fetched.succeeded) return textOf(fetched.content).finally(fetched.release);
    throw new ModuleError('request-failed', `Cannot download ${withoutPassword(src)}: ${fetched.summary}`);
  }
  const [file] = (await host.files.inspect([{ path: src, follow: true, contentUpTo: Number.POSITIVE_INFINITY }])).files;
  const isOnTarget = file.followed !== undefined || src.startsWith('/');
  return textOf(isOnTarget ? contentOf(file) : openLocalFile(controller.findFile('files', src), controller));
}

async function textOf(content: ReturnType<typeof openLocalFile>): Promise<string> {
  return Buffer.from(content instanceof Uint8Array ? content : await buffer(content.open())).toString();
}

function parse(text: string, origin: string): Value[] {
  return parseDocuments(text, origin, /\bSecret\b|\b(?:stringData|data):/.test(text)).map((document) => {
    if (typeof document !== 'string') return document;
    throw new ModuleError('manifest-invalid', `${origin} holds plain text where an object should be.`);
  });
}

/** The objects in a manifest's text or data. */
export function flatten(document: Value): Dict[] {
  if (document === null) return [];
  if (typeof document === 'string') return parse(document, 'The definition').flatMap(flatten);
  if (Array.isArray(document)) return document.flatMap(flatten);
  if (!(document instanceof Dict))
    throw new ModuleError('manifest-invalid', `An object must be a mapping, not ${typeName(document)}.`);
  const itemKind = /^(.*)List$/.exec(textAt(document, 'kind') ?? '')?.[1];
  if (itemKind === undefined || !document.has('items')) return [document];
  const inherited = { kind: itemKind, apiVersion: textAt(document, 'apiVersion') };
  return listAt(document, 'items')
    .flatMap(flatten)
    .map((item) => withDefaults(item, inherited));
}

function withOptions(definition: Dict, params: Context['params']): Dict {
  return withDefaults(definition, {
    apiVersion: params.api_version,
    kind: params.kind,
    'metadata.name': params.name,
    'metadata.namespace': params.namespace,
    'metadata.generateName': params.generate_name,
  });
}

function withDefaults(definition: Dict, defaults: Readonly<Record<string, string | undefined>>): Dict {
  return Object.entries(defaults).reduce((filled, [field, value]) => {
    const path = field.split('.');
    return value && textAt(filled, ...path) === undefined ? withField(filled, path, value) : filled;
  }, definition);
}
