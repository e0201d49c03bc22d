// A Galaxy server on loopback, written from the published API: v1 for roles and v3 for collections, two entries to a page.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { onTestFinished } from 'vitest';

const PAGE = 2;
const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/** A `.tar.gz` with these entries, whatever their names. An entry is its content, or fields of its header. */
export function archive(entries) {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const body = Buffer.from(typeof entry === 'string' ? entry : '');
    const header = new Header({
      path,
      type: 'File',
      mode: 0o644,
      size: body.length,
      mtime: new Date(0),
      ...(typeof entry === 'object' && entry),
    });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function roleArchive(version, meta = '{}', more = {}) {
  return archive({ 'repo/meta/main.yml': meta, 'repo/tasks/main.yml': `- debug: msg="role ${version}"\n`, ...more });
}

export function collectionArchive(fullName, version, dependencies = {}, tampered = {}) {
  const [namespace, name] = fullName.split('.');
  const files = { 'roles/hello/tasks/main.yml': `- debug: msg="${fullName} ${version}"\n` };
  const describe = ([file, content]) => ({
    name: file,
    ftype: 'file',
    chksum_type: 'sha256',
    chksum_sha256: sha256(content),
    format: 1,
  });
  const listing = JSON.stringify({ files: Object.entries(files).map(describe), format: 1 });
  const manifest = {
    collection_info: { namespace, name, version, dependencies },
    file_manifest_file: describe(['FILES.json', listing]),
    format: 1,
  };
  return archive({ 'MANIFEST.json': JSON.stringify(manifest), 'FILES.json': listing, ...files, ...tampered });
}

/**
 * `roles` is `{ 'owner.name': { version: text of meta/main.yml } }`, and `collections` is `{ name: { version: dependencies } }`.
 * Downloads are redirected to a second server, as to a CDN. `files` holds what that serves, and may be changed.
 */
export async function startGalaxy({ roles = {}, collections = {}, token } = {}) {
  const files = new Map();
  const sums = new Map();
  const add = (name, version, bytes) => {
    files.set(`/${name}-${version}.tar.gz`, bytes);
    sums.set(`${name}-${version}`, sha256(bytes));
  };
  for (const [name, versions] of Object.entries(roles))
    for (const [version, meta] of Object.entries(versions)) add(name, version, roleArchive(version, meta));
  for (const [name, versions] of Object.entries(collections))
    for (const [version, needs] of Object.entries(versions))
      add(name, version, collectionArchive(name, version, needs));

  const store = await listen(({ pathname }, _, response) =>
    response.writeHead(files.has(pathname) ? 200 : 404).end(files.get(pathname)),
  );
  const api = await listen((url, { authorization }, response) => {
    if (token !== undefined && authorization !== `Token ${token}`) return response.writeHead(401).end('{}');
    if (url.pathname === '/') return response.end('<html>');
    if (url.pathname.startsWith('/download/'))
      return response
        .writeHead(302, { location: `${store.url}${url.pathname.slice('/download'.length)}?signature=s3` })
        .end();
    const body = url.pathname === '/api/' ? { available_versions: { v1: 'v1/', v3: 'v3/' } } : (v1(url) ?? v3(url));
    return response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(body ?? {}));
  });
  const link = (name, version) => `${api.url}/download/${name}-${version}.tar.gz`;

  function v1({ pathname, searchParams: query }) {
    const names = Object.keys(roles);
    if (pathname === '/api/v1/roles/') {
      const id = names.indexOf(`${query.get('owner__username')}.${query.get('name')}`);
      return { next: null, results: id < 0 ? [] : [{ id, github_branch: 'main' }] };
    }
    const name = names[/^\/api\/v1\/roles\/(\d+)\/versions\/$/.exec(pathname)?.[1]];
    if (name === undefined) return undefined;
    const [page, all] = [Number(query.get('page') ?? 1), Object.keys(roles[name])];
    return {
      count: all.length,
      next: page * PAGE < all.length ? `${api.url}${pathname}?page=${page + 1}` : null,
      results: all
        .slice((page - 1) * PAGE, page * PAGE)
        .map((version) => ({ name: version, download_url: link(name, version) })),
    };
  }

  function v3({ pathname, searchParams: query }) {
    const [, namespace, short, version] =
      /^\/api\/v3\/collections\/(\w+)\/(\w+)\/versions\/(?:(.+)\/)?$/.exec(pathname) ?? [];
    const name = `${namespace}.${short}`;
    if (collections[name] === undefined) return undefined;
    if (version !== undefined) {
      const artifact = { sha256: sums.get(`${name}-${version}`) };
      return {
        version,
        download_url: link(name, version),
        artifact,
        metadata: { dependencies: collections[name][version] },
      };
    }
    const [offset, all] = [Number(query.get('offset') ?? 0), Object.keys(collections[name])];
    return {
      meta: { count: all.length },
      links: { next: offset + PAGE < all.length ? `${pathname}?limit=${PAGE}&offset=${offset + PAGE}` : null },
      data: all.slice(offset, offset + PAGE).map((one) => ({ version: one })),
    };
  }

  return { ...api, store, files };
}

async function listen(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ path: request.url, authorization: request.headers.authorization });
    answer(new URL(request.url, 'http://127.0.0.1'), request.headers, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
