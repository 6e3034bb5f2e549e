// Usage: node build.mjs FOLDER PAGE. Bundles a page of pages/ into the folder.
import { build } from 'esbuild';

await build({
  entryPoints: [`./pages/${process.argv[3]}`],
  outdir: process.argv[2],
  bundle: true,
  jsx: 'automatic',
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'error',
});
