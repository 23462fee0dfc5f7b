// Debian's Chromium, or any other that is on PATH as `chromium`.

import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export const launch = () => chromium.launch({
  executablePath: execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim(),
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});
