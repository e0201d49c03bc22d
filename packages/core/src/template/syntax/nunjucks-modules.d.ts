// nunjucks publishes no types for these two files. `nunjucks.ts` states the members that are used.
declare module 'nunjucks/src/lexer.js' {
  const lexer: { lex(text: string): object };
  export default lexer;
}

declare module 'nunjucks/src/parser.js' {
  const parser: { Parser: unknown };
  export default parser;
}
