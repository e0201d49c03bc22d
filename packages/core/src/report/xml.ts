export type Attributes = Readonly<Record<string, string | number | undefined>>;

export function element(tag: string, attributes: Attributes, content = ''): string {
  return `${openingOf(tag, attributes)}${content === '' ? '/>' : `>${content}</${tag}>`}`;
}

export function openingOf(tag: string, attributes: Attributes): string {
  const written = Object.entries(attributes).flatMap(([name, value]) =>
    value === undefined ? [] : ` ${name}="${escapeXml(String(value)).replace(/[\n\t]/g, reference)}"`,
  );
  return `<${tag}${written.join('')}`;
}

/** XML has no way to hold most control characters, so those are written out as escapes. */
export function escapeXml(text: string): string {
  const spelt = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/[&<>"\r]/g, reference).replace(/(?![\n\t])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, spelt);
}

function reference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}
