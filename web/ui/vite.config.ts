import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  plugins: [vue({ features: { optionsAPI: false } })],
  logLevel: 'warn',
  build: {
    // light-dark() must stay as it is written, for the person's choice of theme to work.
    target: ['chrome125', 'firefox128', 'safari17.5'],
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: 'licences.md' },
    cssCodeSplit: false,
    // Names without hashes, since the extension's folder is updated file by file.
    rolldownOptions: {
      checks: { bundlerTimings: false },
      output: { entryFileNames: 'app.js', chunkFileNames: '[name].js', assetFileNames: '[name][extname]' },
    },
  },
});
