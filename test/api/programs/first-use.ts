// Prints which binaries are loaded by importing, and which by the first call.
const loaded = new Set();
const note = (name) => ({
  apply: (target, self, args) => loaded.add(name) && Reflect.apply(target, self, args),
  construct: (target, args) => loaded.add(name) && Reflect.construct(target, args),
});
process.dlopen = new Proxy(process.dlopen, note('addon'));
for (const name of ['Module', 'compile', 'instantiate']) WebAssembly[name] = new Proxy(WebAssembly[name], note('wasm'));

const { backend, ml_kem768 } = await import('../../../lib/index.ts');
const atImport = [...loaded];
try {
  ml_kem768.keygen();
  console.log(JSON.stringify({ atImport, atFirstCall: [...loaded], name: backend().name }));
} catch ({ code }) {
  console.log(JSON.stringify({ atImport, code }));
}
