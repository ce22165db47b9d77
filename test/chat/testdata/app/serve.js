// Serves this folder as a developer would, prints the address, and ends with its input.
import { svelte } from '@sveltejs/vite-plugin-svelte';
import react from '@vitejs/plugin-react';
import vue from '@vitejs/plugin-vue';
import { createServer } from 'vite';

const server = await createServer({
  root: import.meta.dirname, cacheDir: process.argv[2], configFile: false, logLevel: 'error',
  plugins: [react(), vue(), svelte({ configFile: false })], server: { host: '127.0.0.1', port: 0 },
  optimizeDeps: { include: ['react-dom/client'] },
});
await server.listen();
console.log(server.resolvedUrls.local[0]);
process.stdin.resume().on('end', () => process.exit());
