/** Python's `fnmatch`: `*`, `?` and `[...]`, matching the whole text, slashes included. */
export function globToRegExp(glob: string): RegExp {
  const source = glob.replace(/\[(!?)(\]?[^\]]*)\]|[\s\S]/gu, (token, negated?: string, members?: string) => {
    if (members)
      return `[${negated ? '^' : ''}${members.replace(/(.)-(.)/gu, dropEmptyRange).replace(/[\\\][^]/g, '\\$&')}]`;
    if (token === '*') return '.*';
    return token === '?' ? '.' : token.replace(/[\\^$.+()[\]{}|/]/g, '\\$&');
  });
  return new RegExp(`^${source}$`, 'su');
}

function dropEmptyRange(range: string, first: string, last: string): string {
  return first > last ? '' : range;
}
