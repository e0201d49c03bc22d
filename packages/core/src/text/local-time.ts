/** Milliseconds since the epoch as Python prints a `datetime`, in the controller's zone. */
export function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return `${shifted.toISOString().slice(0, -1).replace('T', ' ')}000`;
}
