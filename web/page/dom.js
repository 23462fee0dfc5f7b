// Builds elements, in which every string is text, and brings those on the screen up to date. The page polls, and
// patches only what differs, so it needs no framework or bundler.

const svgTags = new Set(['svg', 'g', 'path', 'rect', 'circle', 'line', 'text', 'title']);
const events = ['onclick', 'oninput', 'onchange', 'onsubmit', 'onkeydown'];

/**
 * An absent child keeps its place, so that its coming and going leaves its siblings alone.
 * @returns {(Node | string)[]}
 */
function flatten(/** @type {Child} */ child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  return child === false || child === null || child === undefined ? [''] : [child instanceof Node ? child : `${child}`];
}

/**
 * @param {string} name a tag and its classes, such as "td.mono.right"; "svg:a" is a link in a drawing
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes
 * @param {Child[]} children
 */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = svgTags.has(tag) || tag.startsWith('svg:')
    ? document.createElementNS('http://www.w3.org/2000/svg', tag.replace('svg:', ''))
    : document.createElement(tag);
  element.append(...flatten(children));
  for (const [key, value] of Object.entries(attributes)) {
    if (events.includes(key) || key === 'value') Reflect.set(element, key, value);
    else if (value !== undefined && value !== false) element.setAttribute(key, value === true ? '' : `${value}`);
  }
  if (classes.length > 0) element.classList.add(...classes);
  return element;
}

function update(/** @type {ChildNode} */ old, /** @type {ChildNode} */ fresh) {
  if (old instanceof Text && fresh instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
  } else if (old instanceof Element && fresh instanceof Element && old.tagName === fresh.tagName &&
             old.namespaceURI === fresh.namespaceURI &&
             old.getAttribute('data-key') === fresh.getAttribute('data-key')) {
    // Whether <details> is open is the reader's choice, and so is the size of a <textarea>.
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      const value = fresh.getAttribute(name);
      if (name === 'open' || name === 'style' || old.getAttribute(name) === value) continue;
      if (value === null) old.removeAttribute(name);
      else old.setAttribute(name, value);
    }
    for (const event of events) Reflect.set(old, event, Reflect.get(fresh, event));
    const value = Reflect.get(fresh, 'value');
    updateChildren(old, [...fresh.childNodes]);
    if (Reflect.get(old, 'value') !== value) Reflect.set(old, 'value', value);
  } else {
    old.replaceWith(fresh);
  }
}

function updateChildren(/** @type {Element} */ parent, /** @type {ChildNode[]} */ fresh) {
  const old = [...parent.childNodes];
  fresh.forEach((node, at) => (at < old.length ? update(old[at], node) : parent.append(node)));
  for (const node of old.slice(fresh.length)) node.remove();
}

/** Changes only what differs, so focus, selection and scrolling survive. A new `data-key` makes a new element. */
export function patch(/** @type {string} */ selector, /** @type {Child} */ content) {
  const parent = document.querySelector(selector);
  if (parent) updateChildren(parent, [...h('div', {}, content).childNodes]);
}
