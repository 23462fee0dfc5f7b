// Numbers and times, as words.

export const number = (/** @type {number} */ value) => Math.round(value).toLocaleString('en');
export const counted = (/** @type {number} */ count, /** @type {string} */ noun) =>
  `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
export const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format;
export const sum = (/** @type {(number | undefined)[]} */ values) =>
  values.reduce((/** @type {number} */ total, value) => total + (value ?? 0), 0);
export const unique = (/** @type {string[]} */ values) => [...new Set(values)];

const percent = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero', minimumFractionDigits: 1 });
/** "+3.1%", from 1.031. */
export const change = (/** @type {number} */ ratio) => percent.format(ratio - 1);

export function duration(/** @type {number} */ seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 100) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const clock = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
/** Local time, from Unix time. */
export const moment = (/** @type {number | null} */ time) => (time === null ? '' : clock.format(time * 1000));

/** A label is a config, and then " [target]" unless that is the host. */
export function splitLabel(/** @type {string} */ label) {
  const [, config = label, target = 'host'] = label.match(/^(.*) \[([^[\]]+)\]$/s) ?? [];
  return { config, target };
}
export const labelOf = (/** @type {{config: string, target: string}} */ { config, target }) =>
  target === 'host' ? config : `${config} [${target}]`;
