// Powers, logarithms and quotients, rounded once at the end, as Python's nearly always are. JavaScript's are often off
// in the last digit, which shows in a printed result, and in `log | int`.

/** The number of fractional bits in the fixed-point numbers below. */
const PLACES = 192n;
const ONE = 1n << PLACES;
const LN2 = logNearOne(2n * ONE);

/** `numerator / denominator` as the nearest float. */
export function quotient(numerator: bigint, denominator: bigint): number {
  const [top, bottom] = [numerator < 0n ? -numerator : numerator, denominator < 0n ? -denominator : denominator];
  const shift = 66 - bitLength(top) + bitLength(bottom);
  const [scaledTop, scaledBottom] = shift < 0 ? [top, bottom << BigInt(-shift)] : [top << BigInt(shift), bottom];
  // The lowest bit records any remainder, so that rounding does not see a false tie.
  const size = scaled((scaledTop / scaledBottom) | (scaledTop % scaledBottom === 0n ? 0n : 1n), -shift);
  return numerator < 0n === denominator < 0n ? size : -size;
}

export function power(base: number, exponent: number): number {
  const rough = base ** exponent;
  if (!Number.isFinite(rough) || rough === 0 || !Number.isFinite(base) || !Number.isFinite(exponent))
    return base === 1 ? 1 : rough;
  const [factor, factorScale] = split(exponent);
  const product = (fixedLog(Math.abs(base)) * factor) << BigInt(factorScale);
  const doublings = product / LN2;
  return Math.sign(rough) * scaled(expNearZero(product - doublings * LN2), Number(doublings - PLACES));
}

/** `value` must be positive. */
export function naturalLog(value: number): number {
  return Number.isFinite(value) ? scaled(fixedLog(value), -Number(PLACES)) : value;
}

/** The C library adds the logarithms of a power of two and of the rest, each rounded, with log10(2) in two parts. */
export function commonLog(value: number): number {
  if (!Number.isFinite(value)) return value;
  const [digits, scale] = split(value);
  const twos = bitLength(digits) - 1 + scale + (value < 1 ? 1 : 0);
  return (
    twos * 3.694239077158931e-13 + Math.LOG10E * naturalLog(scaled(digits, scale - twos)) + twos * 0.30102999566361177
  );
}

function fixedLog(value: number): bigint {
  const [digits, scale] = split(value);
  const twos = bitLength(digits) - 1;
  return logNearOne(digits << (PLACES - BigInt(twos))) + BigInt(twos + scale) * LN2;
}

/** The series of 2 atanh((x - 1) / (x + 1)), for x from 1 to 2. */
function logNearOne(x: bigint): bigint {
  const ratio = ((x - ONE) << PLACES) / (x + ONE);
  let sum = 0n;
  for (let term = ratio, n = 1n; term > 0n; term = (term * ratio * ratio) >> (2n * PLACES), n += 2n) sum += term / n;
  return 2n * sum;
}

function expNearZero(x: bigint): bigint {
  let sum = 0n;
  for (let term = ONE, n = 1n; term !== 0n; term = (term * x) / (ONE * n), n++) sum += term;
  return sum;
}

/** A finite float as `digits * 2 ** scale`, exactly. */
function split(value: number): [digits: bigint, scale: number] {
  let [rest, scale] = [value, 0];
  for (; !Number.isInteger(rest); scale--) rest *= 2;
  for (; Math.abs(rest) > Number.MAX_SAFE_INTEGER; scale++) rest /= 2;
  return [BigInt(rest), scale];
}

/** In two steps, since `2 ** scale` alone may be out of range. */
function scaled(digits: bigint, scale: number): number {
  return Number(digits) * 2 ** (scale >> 1) * 2 ** (scale - (scale >> 1));
}

function bitLength(value: bigint): number {
  return value.toString(2).length;
}
