// node exchange.mjs DRIVER DRIVER: sends a message each way, under every suite, between two installations of a package.
// It prints what arrived, and which steps called an addon.
import { pathToFileURL } from 'node:url';

let nativeCalls = 0;
const { dlopen } = process;
process.dlopen = (module, ...rest) => {
  dlopen(module, ...rest);
  const { run } = module.exports;
  const counted = (...args) => {
    nativeCalls++;
    return run(...args);
  };
  module.exports = Object.create(module.exports, { run: { value: counted } });
};

async function step(action) {
  const before = nativeCalls;
  return [await action(), nativeCalls > before];
}

async function exchange(suite, sender, receiver) {
  const [{ address, open }, listened] = await step(() => receiver.listen(suite));
  const [wire, sent] = await step(() => sender.send(suite, address, new TextEncoder().encode(`by ${suite}`)));
  const [message, opened] = await step(() => open(wire));
  return { message: new TextDecoder().decode(message), native: { listened, sent, opened } };
}

const [first, second] = await Promise.all(process.argv.slice(2).map((path) => import(pathToFileURL(path))));
const results = [];
for (const suite of first.SUITES) {
  results.push({ suite, forth: await exchange(suite, first, second), back: await exchange(suite, second, first) });
}
console.log(JSON.stringify(results));
