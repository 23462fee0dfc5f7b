// Source text, with line numbers and colours.

import { h } from './dom.js';

const maxColouredLength = 200_000;
const words = (/** @type {string} */ list) => `\\b(?:${list.split(' ').join('|')})\\b`;
const string = /"(?:\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/.source;
const number = /\b\d(?:[eEpP][+-]|[\w.'])*/.source;
const language = (/** @type {Record<string, string>} */ kinds) =>
  new RegExp(Object.entries(kinds).map(([kind, pattern]) => `(?<${kind}>${pattern})`).join('|'), 'gm');

const c = language({
  comment: /\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))/.source,
  string,
  keyword: `^[ \\t]*#[ \\t]*\\w+|${words('if else for while do switch case default break continue return goto sizeof typedef ' +
    'static extern inline register const volatile restrict asm __asm__ __attribute__ _Alignas _Alignof _Atomic _Generic ' +
    '_Static_assert static_assert template typename namespace using new delete try catch throw constexpr operator virtual ' +
    'public private protected true false nullptr')}`,
  type: words('void char short int long float double signed unsigned _Bool bool _Complex __int128 struct union enum class auto \\w+_t'),
  number,
});
const script = language({
  comment: /(?<!\S)#.*/.source,
  string,
  keyword: `^\\[.*\\]$|${words('if then elif else fi for in do done case esac exit set true false')}`,
  number,
});

function colour(/** @type {string} */ text, /** @type {RegExp} */ tokens) {
  /** @type {Child[]} */
  const parts = [];
  let end = 0;
  for (const { 0: token, index = 0, groups = {} } of text.matchAll(tokens)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    parts.push(text.slice(end, index), h(`span.${kind}`, {}, token));
    end = index + token.length;
  }
  return [parts, text.slice(end)];
}

export function code(/** @type {string} */ name, /** @type {string} */ whole) {
  const text = whole.replace(/\n$/, '');
  const tokens = /\.(sh|toml)$/.test(name) ? script : /\.(c|i|h|cc|cpp|cxx|ii|hpp)$/i.test(name) ? c : null;
  return h('div.code', { 'data-key': name, tabindex: 0 },
    h('pre.lines', { 'aria-hidden': 'true' }, text.split('\n').map((_, at) => at + 1).join('\n')),
    h('pre.source', {}, tokens && text.length < maxColouredLength ? colour(text, tokens) : text));
}
