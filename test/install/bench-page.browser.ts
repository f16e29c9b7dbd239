import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/build/sources.js';
import { launchChromium } from '../../scripts/check/chromium.ts';

test('the benchmark page exchanges a key, signs, and finishes its 18 races', async () => {
  await import('../../scripts/build/bundle.ts');
  const settings = { root: join(root, 'bench/browser'), server: { host: '127.0.0.1', port: 0 } };
  const server = await (await createServer({ ...settings, logLevel: 'warn' })).listen();
  onTestFinished(() => server.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  const page = await browser.newPage();
  await page.goto(`${server.resolvedUrls?.local[0]}`);
  await page.getByText(/^(Done|Stopped)\./).waitFor({ timeout: 300_000 });

  expect(await page.locator('#error').textContent()).toBe('');
  const [, , sent, received] = await page.locator('#exchange dd').allTextContents();
  expect(sent).toMatch(/^[0-9a-f]{64}$/);
  expect(received).toBe(sent);
  expect((await page.locator('#signature dd').allTextContents()).slice(2)).toEqual(['accepted', 'rejected']);
  expect(await page.locator('.race strong').allTextContents()).toEqual(
    Array(18).fill(expect.stringMatching(/^\d+\.\d×$/)),
  );
});
