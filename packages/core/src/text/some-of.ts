const NAMED = 5;

/** Names for a message: the first few, and how many more there are. */
export function someOf(names: readonly string[]): string {
  return names.length > NAMED + 1
    ? `${names.slice(0, NAMED).join(', ')} and ${names.length - NAMED} more`
    : names.join(', ');
}
