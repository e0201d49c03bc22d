import { begin, Script, type Shell } from './script.js';

const BLOCK_BYTES = 1024 * 1024;
const BLOCKS_A_PIECE = 8;

/** Streams a file of any size. The next chunk is requested while the caller handles the last one. */
export async function* read(shell: Shell, path: string): AsyncGenerator<Buffer> {
  let next = readPiece(shell, path, 0);
  for (let skip = BLOCKS_A_PIECE; ; skip += BLOCKS_A_PIECE) {
    const piece = await next;
    if (piece.length < BLOCK_BYTES * BLOCKS_A_PIECE) {
      yield piece;
      return;
    }
    next = readPiece(shell, path, skip);
    // The failure is thrown above, unless the caller has stopped reading.
    next.catch(() => {});
    yield piece;
  }
}

async function readPiece(shell: Shell, path: string, skip: number): Promise<Buffer> {
  const script = new Script();
  const range = `bs=${BLOCK_BYTES} skip=${script.argument(String(skip))} count=${BLOCKS_A_PIECE} iflag=fullblock`;
  const { sections } = await script.read(shell, `${begin('piece')}; dd if=${script.path(path)} ${range} || exit`);
  return sections[0]?.body ?? Buffer.alloc(0);
}
