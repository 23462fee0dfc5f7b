// Keys: a digit for each tab, / for the search, j and k for rows, Escape to leave a field.

function step(/** @type {number} */ by) {
  const rows = [...document.querySelectorAll('main tbody tr')].flatMap((row) => row.querySelector('td:first-child a') ?? []);
  const shown = rows.filter((row) => !row.closest('details'));
  const next = shown[Math.max(0, shown.findIndex((row) => row === document.activeElement) + by)];
  if (next instanceof HTMLElement) next.focus();
}

export function onKey(/** @type {KeyboardEvent} */ event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target instanceof HTMLElement && target.matches('input, textarea, select')) {
    if (key !== 'Escape') return;
    target.blur();
  } else if (/^[1-9]$/.test(key)) {
    /** @type {HTMLElement | undefined} */ (document.querySelectorAll('header nav a')[Number(key) - 1])?.click();
  } else if (key === '/') {
    /** @type {HTMLElement | null} */ (document.querySelector('.search'))?.focus();
  } else if (key === 'j' || key === 'k') {
    step(key === 'j' ? 1 : -1);
  } else {
    return;
  }
  event.preventDefault();
}

/**
 * The screen is redrawn after each action. So the second click of a double click, or a held key, would reach whichever
 * control has taken the position of the first.
 */
export function ignoreRepeatedInput(/** @type {Event} */ event) {
  const { target } = event;
  if (!(target instanceof Element)) return;
  const isRepeated = event instanceof KeyboardEvent
    ? event.repeat && event.key === 'Enter' && (event.ctrlKey || event.metaKey || target.matches('button, input'))
    : event instanceof MouseEvent && event.detail > 1 && target.closest('button') !== null;
  if (!isRepeated) return;
  event.preventDefault();
  event.stopPropagation();
}
