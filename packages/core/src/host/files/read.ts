import { begin, Script, type Shell } from './script.js';

const BLOCK_BYTES = 1024 * 1024;
const BLOCKS_A_PIECE = 8;

/** A file of any size, a round trip for each piece. */
export async function* read(shell: Shell, path: string): AsyncGenerator<Buffer> {
  for (let skip = 0; ; skip += BLOCKS_A_PIECE) {
    const script = new Script();
    const range = `bs=${BLOCK_BYTES} skip=${script.argument(String(skip))} count=${BLOCKS_A_PIECE} iflag=fullblock`;
    const { sections } = await script.read(shell, `${begin('piece')}; dd if=${script.path(path)} ${range} || exit`);
    const piece = sections[0]?.body ?? Buffer.alloc(0);
    yield piece;
    if (piece.length < BLOCK_BYTES * BLOCKS_A_PIECE) return;
  }
}
