// What ink needs to be bundled, as options for esbuild.
import { readFileSync } from 'node:fs';

/** ink keeps every text that it has ever measured or cut, which in a long run is every line that was shown. */
const CACHE_WRITE = /^ *(cache\.set\(text, dimensions\)|cache\[cacheKey\] = wrappedText);$/m;

export const inkOptions = {
  define: { 'process.env.NODE_ENV': '"production"' },
  plugins: [
    {
      name: 'ink',
      setup(build) {
        // With DEV=true in the environment, ink would look for React's developer tools.
        build.onLoad({ filter: /[/\\]ink[/\\]build[/\\]devtools\.js$/ }, () => ({ contents: '' }));
        build.onLoad({ filter: /[/\\]ink[/\\]build[/\\](measure|wrap)-text\.js$/ }, ({ path }) => {
          const source = readFileSync(path, 'utf8');
          if (!CACHE_WRITE.test(source)) throw new Error(`${path} has changed: see whether its cache is bounded now.`);
          return { contents: source.replace(CACHE_WRITE, '') };
        });
      },
    },
  ],
};
