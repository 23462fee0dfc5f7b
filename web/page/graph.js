// Draws a view from left to right. A concept's column is its longest path from a root, so every link points right.

import { h } from './dom.js';
import { counted, number } from './format.js';
import { changed } from './route.js';

const nodeWidth = 150, nodeHeight = 38, columnWidth = 182, rowHeight = 46, maxLetters = 19;

/** Each concept has the rows of those that it is the first to reach in the next column, so no two overlap. */
function layOut(/** @type {Concept[]} */ concepts) {
  const nodes = new Map(concepts.map((own) => [own.name, { own, column: 0, row: -1, parents: 0 }]));
  const below = (/** @type {{own: Concept}} */ node) => node.own.concepts.flatMap((name) => nodes.get(name) ?? []);
  for (const node of nodes.values()) for (const child of below(node)) ++child.parents;
  const roots = [...nodes.values()].filter((node) => node.parents === 0), ready = [...roots];
  for (const node of ready)
    for (const child of below(node)) {
      child.column = Math.max(child.column, node.column + 1);
      if (--child.parents === 0) ready.push(child);
    }
  let rows = 0;
  const place = (/** @type {typeof roots[0]} */ node) => {
    node.row = rows;
    for (const child of below(node)) if (child.row < 0 && child.column === node.column + 1) place(child);
    rows = Math.max(rows, node.row + 1);
  };
  roots.forEach(place);
  return { nodes: ready, below, rows };
}

export function drawGraph(/** @type {Concept[]} */ concepts, /** @type {string | undefined} */ selected) {
  const { nodes, below, rows } = layOut(concepts);
  const links = nodes.flatMap((node) => below(node).map((child) => {
    const x1 = node.column * columnWidth + nodeWidth, x2 = child.column * columnWidth, bend = x2 - (columnWidth - nodeWidth) / 2;
    const [y1, y2] = [node, child].map(({ row }) => row * rowHeight + nodeHeight / 2);
    return h([node, child].some(({ own }) => own.name === selected) ? 'path.link.near' : 'path.link',
      { d: `M${x1},${y1}C${bend},${y1} ${bend},${y2} ${x2},${y2}` });
  }));
  const boxes = nodes.map(({ own: { name, count, failing }, column, row }) =>
    h(failing > 0 ? 'svg:a.node.bad' : 'svg:a.node',
      { href: changed({ concept: name }), 'aria-label': name, 'aria-current': name === selected && 'true',
        transform: `translate(${column * columnWidth},${row * rowHeight})` },
      h('title', {}, name),
      h('rect', { width: nodeWidth, height: nodeHeight, rx: 6 }),
      h('text.name', { x: 9, y: 16 }, name.length > maxLetters ? `${name.slice(0, maxLetters - 1)}…` : name),
      h('text.count', { x: 9, y: 31 }, failing > 0 ? `${number(failing)} of ${number(count)} failing` : counted(count, 'test'))));
  const width = Math.max(...nodes.map(({ column }) => column)) * columnWidth + nodeWidth + 4, height = rows * rowHeight;
  // A few columns shrink to fit, and more scroll.
  return h('div.scroll.tall', {}, h(width < 6.5 * columnWidth ? 'svg.graph.fitted' : 'svg.graph', { width, height, viewBox: `-2 -2 ${width} ${height}` },
    links, boxes));
}
