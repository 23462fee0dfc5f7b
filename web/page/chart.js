// Small plots, as SVG.

import { h } from './dom.js';
import { change, compact, moment, number } from './format.js';

/** @typedef {{x: number, y: number}} Point */

/** Scales to a frame, with three rules and the names of its two ends. */
function frame(/** @type {number} */ width, /** @type {number[]} */ [left, right], /** @type {number[]} */ [low, high],
               /** @type {(value: number) => string} */ format, /** @type {string[]} */ ends) {
  const height = 150, start = 54, end = width - 8, top = 10, bottom = height - 24;
  const x = (/** @type {number} */ value) => start + (right > left ? (value - left) / (right - left) : 0.5) * (end - start);
  const y = (/** @type {number} */ value) => bottom - ((value - low) / (high - low)) * (bottom - top);
  const draw = (/** @type {string} */ label, /** @type {Child[]} */ ...content) =>
    h('svg.chart', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': label },
      [low, (low + high) / 2, high].map((value) => [
        h('line.rule', { x1: start, x2: end, y1: y(value), y2: y(value) }),
        h('text', { x: start - 8, y: y(value) + 4, 'text-anchor': 'end' }, format(value))]),
      h('text', { x: start, y: height - 4 }, ends[0]),
      right > left && h('text', { x: end, y: height - 4, 'text-anchor': 'end' }, ends[1]),
      content);
  return { x, y, draw };
}

const through = (/** @type {Point[]} */ points) => `M${points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join('L')}`;
const dot = (/** @type {string} */ kind, /** @type {Point} */ { x, y }, /** @type {string} */ tip) =>
  h(`circle.${kind}`, { cx: x.toFixed(1), cy: y.toFixed(1), r: 3.5 }, h('title', {}, tip));

/** A round number, no less than `value`, whose half is whole. */
function ceiling(/** @type {number} */ value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return Math.max(2, 2 * Math.ceil(value / 2 / (unit >= 10 ? unit / 2 : 1)) * (unit >= 10 ? unit / 2 : 1));
}

/** A count is drawn in steps. A rate is drawn as a line, which breaks where nothing ran. */
export function timeChart(/** @type {string} */ unit, /** @type {Sample[]} */ samples, /** @type {boolean} */ isCount) {
  const known = samples.flatMap(({ time, value }) => (time === null ? [] : [{ time, value }]));
  const first = known[0].time, last = known[known.length - 1].time;
  const { x, y, draw } = frame(600, [first, last], [0, ceiling(Math.max(...known.map(({ value }) => value)))], compact,
    [moment(first), moment(last)]);
  /** @type {Point[][]} */
  const stretches = [];
  known.forEach(({ time, value }, at) => {
    const before = known[at - 1];
    if (!before || (!isCount && time - before.time > Math.max(600, (last - first) / 50))) stretches.push([]);
    if (before && isCount) stretches[0].push({ x: x(time), y: y(before.value) });
    stretches[stretches.length - 1].push({ x: x(time), y: y(value) });
  });
  return draw(unit,
    stretches.map((points) => [
      h('path.area', { d: `${through(points)}V${y(0)}H${points[0].x}Z` }), h('path.trace', { d: through(points) })]),
    known.map(({ time, value }, at) =>
      dot(at === known.length - 1 ? 'accent' : 'hidden', { x: x(time), y: y(value) }, `${moment(time)}: ${number(value)} ${unit}`)));
}

/** A benchmark's levels, with their intervals as a band and each change marked. */
export function levelChart(/** @type {string} */ name, /** @type {Level[]} */ levels, /** @type {Origin[]} */ origins) {
  const low = Math.min(0.99, ...levels.map((level) => level.low)), high = Math.max(1.01, ...levels.map((level) => level.high));
  const when = (/** @type {Level} */ { origin }) => moment(Date.parse(origins[origin].date) / 1000);
  const tip = (/** @type {Level} */ level) =>
    `${change(level.ratio)}${level.change ? ', a change' : ''}\n${origins[level.origin].config}\n${origins[level.origin].label}\n${when(level)}`;
  const { x, y, draw } = frame(390, [0, levels.length - 1], [low, high], change, [when(levels[0]), when(levels[levels.length - 1])]);
  const line = (/** @type {keyof Estimate} */ key) => levels.map((level, at) => ({ x: x(at), y: y(level[key]) }));
  const middle = line('ratio');
  return draw(name,
    h('line.base', { x1: 54, x2: 382, y1: y(1), y2: y(1) }),
    h('path.area', { d: `${through([...line('high'), ...line('low').reverse()])}Z` }),
    h('path.trace', { d: through(middle) }),
    levels.map((level, at) => (level.change || levels.length <= 60) &&
      dot(!level.change ? 'accent' : level.ratio > (levels[at - 1]?.ratio ?? 1) ? 'bad' : 'good', middle[at], tip(level))));
}
