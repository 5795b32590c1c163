// Mends three ways in which Streamlit's page does not behave as a visitor expects.

import { isLedByPython } from "./tab_session.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 6;

/**
 * Streamlit adds a history entry whenever the address changes, so Back would step through every drag, and would never
 * get past a page that only leads on to another.
 */
function keepHistoryToPages() {
  const pushState = history.pushState.bind(history);
  const rootPath = new URL("..", import.meta.url).pathname;
  history.pushState = (state, unused, url) => {
    const staysOnPage = new URL(url ?? "", location.href).pathname === location.pathname;
    const leavesRoot = location.pathname === rootPath;
    if (staysOnPage || leavesRoot || isLedByPython()) history.replaceState(state, unused, url);
    else pushState(state, unused, url);
  };
}

/** The second half of a double click would send a form again, emptied, or press whatever lay under it. */
function ignoreSecondClickOnSubmit() {
  /** @type {MouseEvent | undefined} */
  let submitClick;

  /** @param {MouseEvent} event */
  function repeatsSubmit({ timeStamp, x, y }) {
    if (!submitClick) return false;
    const isSoon = timeStamp - submitClick.timeStamp < DOUBLE_CLICK_MS;
    return isSoon && Math.hypot(x - submitClick.x, y - submitClick.y) < DOUBLE_CLICK_PIXELS;
  }

  /** @param {MouseEvent} event */
  function filter(event) {
    if (repeatsSubmit(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    const isOnSubmit = event.target instanceof Element && event.target.closest("[data-testid=stFormSubmitButton]");
    const isByKeyboard = event.detail === 0;
    if (event.type === "click" && isOnSubmit) submitClick = isByKeyboard ? undefined : event;
  }

  addEventListener("pointerdown", filter, true);
  addEventListener("mousedown", filter, true);
  addEventListener("click", filter, true);
}

/**
 * Streamlit empties a list or a number box at Esc, if it may be empty. Esc should only close the list; × empties it.
 */
function keepValueAtEscape() {
  /** @param {KeyboardEvent} event */
  function filter(event) {
    const { key, target } = event;
    if (key !== "Escape" || !(target instanceof HTMLInputElement)) return;
    const canBeEmptied = target.closest(".stSelectbox, .stNumberInput")?.querySelector('[aria-label="Clear value"]');
    if (!canBeEmptied) return;
    event.stopPropagation();
    if (target.ariaExpanded !== "true") return;
    target.blur(); // which closes the list
    target.focus();
  }
  addEventListener("keydown", filter, true);
}

keepHistoryToPages();
ignoreSecondClickOnSubmit();
keepValueAtEscape();
