// Reads a response as leniently as Python does. Node's parser refuses what small devices and old servers send:
// bare newlines, folded or malformed header lines, and a Content-Length that is repeated or stands beside chunks.
import { type HttpResponse, RequestError, type ResponseHead } from './message.js';

const MAX_HEAD_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** Reads one response from the bytes of a connection. */
export class ResponseReader {
  #buffered: Buffer = Buffer.alloc(0);

  constructor(private readonly source: AsyncIterator<Buffer>) {}

  /** Interim responses, such as `100 Continue`, are skipped. */
  async read(method: string): Promise<Omit<HttpResponse, 'close'>> {
    let head = await this.#head();
    while (head.status < 200 && head.status !== 101) head = await this.#head();
    return { ...head, body: this.#body(head, method) };
  }

  async #head(): Promise<ResponseHead> {
    const first = await this.#line(MAX_HEAD_BYTES);
    if (first === undefined) throw closedEarly();
    // The status line is checked at once, since a server of another protocol may never send a blank line.
    parseHead([first]);
    const lines = [first];
    for (let left = MAX_HEAD_BYTES; ; ) {
      const line = await this.#line(left);
      if (!line) return parseHead(lines);
      lines.push(line);
      left -= line.length + 1;
    }
  }

  async *#body({ status, headers }: ResponseHead, method: string): AsyncGenerator<Buffer> {
    if (method === 'HEAD' || [101, 204, 304].includes(status)) return;
    if (/(?:^|,)\s*chunked$/i.test(headers.get('transfer-encoding')?.at(-1) ?? '')) return yield* this.#chunks();
    const length = /^\d+(?=\s*(?:,|$))/.exec(headers.get('content-length')?.[0] ?? '')?.[0];
    yield* this.#bytes(length === undefined ? Number.POSITIVE_INFINITY : Number(length));
  }

  async *#chunks(): AsyncGenerator<Buffer> {
    for (;;) {
      const line = await this.#line(MAX_HEAD_BYTES);
      if (line === undefined) throw closedEarly();
      const digits = /^\s*([\da-f]+)\s*(?:;|$)/i.exec(line)?.[1];
      if (digits === undefined) throw new RequestError('a chunk of the body has no size');
      const size = Number.parseInt(digits, 16);
      if (size === 0) return;
      yield* this.#bytes(size);
      if (await this.#line(MAX_HEAD_BYTES)) throw new RequestError('a chunk of the body is longer than its size');
    }
  }

  /** An infinite count reads until the connection closes. */
  async *#bytes(count: number): AsyncGenerator<Buffer> {
    for (let left = count; left > 0; ) {
      if (this.#buffered.length === 0 && !(await this.#fill())) {
        if (Number.isFinite(count)) throw closedEarly();
        return;
      }
      const piece = this.#take(Math.min(left, this.#buffered.length));
      left -= piece.length;
      yield piece;
    }
  }

  /** Without its line ending; `undefined` once the connection has closed. */
  async #line(most: number): Promise<string | undefined> {
    while (!this.#buffered.includes(NEWLINE) && this.#buffered.length <= most && (await this.#fill()));
    const length = this.#buffered.indexOf(NEWLINE) + 1 || this.#buffered.length;
    if (length > most) throw new RequestError('the headers of the response are too long');
    const line = this.#take(length).toString('latin1');
    return line === '' ? undefined : line.replace(/\r?\n$/, '');
  }

  #take(length: number): Buffer {
    const taken = this.#buffered.subarray(0, length);
    this.#buffered = this.#buffered.subarray(length);
    return taken;
  }

  async #fill(): Promise<boolean> {
    const { done, value } = await this.source.next();
    if (!done) this.#buffered = this.#buffered.length === 0 ? value : Buffer.concat([this.#buffered, value]);
    return !done;
  }
}

/** A status line and its header lines. A line that is not a header is skipped. */
export function parseHead([first = '', ...lines]: readonly string[]): ResponseHead {
  const [, status, reason = ''] = /^\s*HTTP\/\S+\s+([1-9]\d\d)(?:\s+(.*))?$/s.exec(first) ?? [];
  if (status === undefined) throw new RequestError(`the answer is not HTTP: ${JSON.stringify(first.slice(0, 60))}`);
  const headers = new Map<string, string[]>();
  for (const field of lines.join('\r\n').split(/\r\n(?![ \t])/)) {
    const [, name, value = ''] = /^([!-9;-~]+):[ \t]*(.*)$/s.exec(field) ?? [];
    if (name === undefined) continue;
    const values = headers.get(name.toLowerCase()) ?? [];
    values.push(value.slice(0, value.search(/(?<![ \t])[ \t]*$/)));
    headers.set(name.toLowerCase(), values);
  }
  return { status: Number(status), reason: reason.trim(), headers };
}

export function closedEarly(): RequestError {
  return new RequestError('the connection was closed early', true);
}
