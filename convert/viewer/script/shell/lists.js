// Long lists: rows are made as they scroll into view, and a whole list is one stop for Tab.

const ROWS_AT_ONCE = 100;
/** How many rows each key moves by. @type {Record<string, number>} */
const LIST_STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };

/** @param {Element} list @param {string} selector */
function findRows(list, selector) {
  return /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector)]);
}

/** The row at which Tab stops. @param {Element} list @returns {HTMLElement | undefined} */
export function firstStop(list) {
  return findRows(list, "[tabindex='0']")[0];
}

/**
 * Lets the arrow keys move through a list's rows, and Tab stop at only one of them.
 * Call it again when rows were added.
 * @param {HTMLElement} list @param {string} selector of its rows
 * @param {Element | null} [stop] the row to stop at, unless it is to stay the same
 */
export function makeOneStop(list, selector, stop) {
  const rows = findRows(list, selector);
  const chosen = stop ?? rows.find((row) => row.getAttribute("tabindex") === "0") ?? rows[0];
  for (const row of rows) row.tabIndex = row === chosen ? 0 : -1;
  list.onkeydown = (event) => {
    const shown = findRows(list, selector).filter((row) => row.checkVisibility());
    const from = shown.findIndex((row) => row === event.target);
    if (from < 0 || !(event.key in LIST_STEPS) || event.altKey) return;
    event.preventDefault();
    const next = shown[Math.max(0, Math.min(from + LIST_STEPS[event.key], shown.length - 1))];
    makeOneStop(list, selector, next);
    next.focus();
  };
}

/** @type {WeakMap<Element, IntersectionObserver>} */
const listObservers = new WeakMap();

/**
 * Fills a list that may be very long, making more rows as its end scrolls into view.
 * @template T
 * @param {HTMLElement} list @param {T[]} items @param {(item: T) => HTMLElement} makeRow
 * @param {string} [selector] of what takes the focus in a row
 */
export function fillLazily(list, items, makeRow, selector = "button") {
  let made = 0;
  const addRows = () => {
    observer.disconnect();
    list.append(...items.slice(made, (made += ROWS_AT_ONCE)).map(makeRow));
    makeOneStop(list, selector);
    if (made < items.length && list.lastElementChild) observer.observe(list.lastElementChild);
  };
  const observer = new IntersectionObserver((ends) => {
    if (ends.some((end) => end.isIntersecting)) addRows();
  });
  listObservers.get(list)?.disconnect();
  listObservers.set(list, observer);
  list.replaceChildren();
  addRows();
}

/** Marks the row with a key as the current one, and returns it. @param {HTMLElement} list @param {number} key @param {string} [selector] */
export function markCurrent(list, key, selector = "button") {
  const rows = findRows(list, "[data-key]");
  const current = rows.find((row) => row.dataset.key === String(key));
  for (const row of rows) row.setAttribute("aria-current", String(row === current));
  makeOneStop(list, selector, current);
  return current;
}

/** Gives the focus a new place if what had it is gone. @param {Element | null | undefined} element */
export function rescueFocus(element) {
  const { activeElement, body } = document;
  if (
    element instanceof HTMLElement &&
    (activeElement === body || !activeElement?.checkVisibility())
  )
    element.focus({ preventScroll: true });
}
