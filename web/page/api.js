// Calls to the server.

import { recall } from './memory.js';
import { queryOf, refresh } from './route.js';

export class Refusal extends Error {
  constructor(/** @type {number} */ status, /** @type {string} */ reason) {
    super(reason);
    this.status = status;
  }
}

async function call(/** @type {string} */ path, /** @type {RequestInit} */ options = {}) {
  const token = encodeURIComponent(recall('token') ?? ''); // a header holds only ASCII, and the server decodes it
  const headers = { 'Content-Type': 'application/json', Authorization: `Bearer ${token}` };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
    throw new Refusal(0, 'the server does not answer');
  });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @returns {Promise<Answers[Name]>}
 */
export async function get(name, /** @type {Values} */ values = {}) {
  return (await call(name + queryOf(values))).json();
}

export async function post(/** @type {string} */ name, /** @type {Values} */ values = {}) {
  const body = JSON.stringify(values, (_, value) => (typeof value === 'number' ? `${value}` : value));
  await call(name, { method: 'POST', body });
}

export async function downloadZip(/** @type {string} */ id) {
  const href = URL.createObjectURL(await (await call(`zip${queryOf({ id })}`)).blob());
  Object.assign(document.createElement('a'), { href, download: `${id}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The outcome of the last action. A failure stays until it is dismissed. */
export const notice = { text: '', failed: false, until: 0 };

/** Does what the user asked, and shows `done` or the reason why not. */
export async function act(/** @type {() => unknown} */ work, done = '') {
  try {
    await work();
    Object.assign(notice, { text: done, failed: false, until: Date.now() + 2000 });
  } catch (error) {
    Object.assign(notice, { text: error instanceof Error ? error.message : `${error}`, failed: true, until: Infinity });
  }
  refresh();
}
