// The address says what is on the screen, as in #/findings?kind=wrong-code.

export function here() {
  const [, screen, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s) ?? [];
  return { screen: screen || 'overview', params: /** @type {Params} */ (Object.fromEntries(new URLSearchParams(query))) };
}

export function queryOf(/** @type {Values} */ values) {
  const pairs = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return pairs.length > 0 ? `?${new URLSearchParams(pairs.map(([key, value]) => [key, `${value}`]))}` : '';
}

export const link = (/** @type {string} */ screen, /** @type {Values} */ values = {}) => `#/${screen}${queryOf(values)}`;

/** This screen with some parameters changed, and on its first page unless one is named. */
export const changed = (/** @type {Values} */ values) => link(here().screen, { ...here().params, page: '', ...values });

/** Draws the screen again. */
export const refresh = () => dispatchEvent(new Event('refresh'));

/** Goes there, and leaves no step in the history. */
export function adjust(/** @type {Values} */ values) {
  history.replaceState(null, '', changed(values));
  refresh();
}
