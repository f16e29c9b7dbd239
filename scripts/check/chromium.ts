import { type Browser, chromium } from 'playwright-core';
import { findChromium } from './needs.ts';

/** Headless Chromium, from PQMAGIC_CHROMIUM or else from PATH. */
export function launchChromium(args: string[] = []): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found: install it, or name it in PQMAGIC_CHROMIUM');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...args] });
}
