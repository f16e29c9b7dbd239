import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../../scripts/check/chromium.ts';
import { inNode26 } from '../interop/programs.ts';
import { built } from './built.ts';
import { CHECKED_TOKENS, KEM_NAMES } from './peers.ts';

const peers = new URL('peers.ts', import.meta.url);
const paths = [built('browser/webcrypto.js'), peers].map((url) => fileURLToPath(url));
const { outputFiles } = await build({
  stdin: { contents: paths.map((path) => `export * from ${JSON.stringify(path)};`).join('\n'), resolveDir: '/' },
  bundle: true,
  globalName: 'peers',
  write: false,
});

// WebCrypto needs a secure context, which the loopback address is.
const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
await once(server, 'listening');
afterAll(() => server.close());

test.each([
  [
    'with no post-quantum algorithm of its own',
    ['--disable-blink-features=WebCryptoPQC'],
    ['MLKEM768-X25519', 'ML-DSA-65'],
  ],
  ['as it comes', [], []],
])("in Chromium %s, jose's tokens and hpke's messages pass both ways with Node 26", async (_, flags, lacking) => {
  const browser = await launchChromium(flags);
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.addScriptTag({ content: outputFiles[0].text });
    for (const name of lacking)
      expect(await page.evaluate(`SubtleCrypto.supports?.('importKey', '${name}')`)).toBeFalsy();

    const inPage = (name, input) => page.evaluate(`peers.${name}(${JSON.stringify(input) ?? ''})`);
    await inPage('install');
    expect(inNode26(peers, 'checkTokens', await inPage('issueTokens'))).toEqual(CHECKED_TOKENS);
    expect(await inPage('checkTokens', inNode26(peers, 'issueTokens'))).toEqual(CHECKED_TOKENS);
    expect(inNode26(peers, 'openMessages', await inPage('sealMessages'))).toEqual(KEM_NAMES);
    expect(await inPage('openMessages', inNode26(peers, 'sealMessages'))).toEqual(KEM_NAMES);
  } finally {
    await browser.close();
  }
});
