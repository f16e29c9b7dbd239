import { defineConfig } from 'vite';

export default defineConfig({
  // A page that is isolated like this gets a finer clock.
  server: { headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' } },
  // Vite does not look into workers for dependencies, and would reload the page on finding these.
  optimizeDeps: { include: ['@noble/post-quantum/ml-dsa.js', '@noble/post-quantum/ml-kem.js'] },
});
