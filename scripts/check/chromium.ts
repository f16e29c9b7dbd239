import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Headless Chromium, from PQMAGIC_CHROMIUM or else from PATH. */
export function launchChromium(args: string[] = []): Promise<Browser> {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.PQMAGIC_CHROMIUM || onPath.find(existsSync);
  if (!executablePath) throw new Error('Chromium is not on PATH: install it, or name it in PQMAGIC_CHROMIUM');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...args] });
}
