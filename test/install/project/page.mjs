import { answer } from './answer.mjs';

// esbuild does not follow `new Worker`, so it gets the worker as a second entry point of this name.
const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
const fromWorker = new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => resolve({ message });
});
Promise.all([answer(), fromWorker]).then((results) => {
  document.querySelector('output').textContent = JSON.stringify(results);
});
