// Where Streamlit's page does not behave as a visitor expects.

import { isLed } from "./tab.js";

// Streamlit adds a history entry whenever the address changes, so Back would step through every drag, and would
// never get past a page that only leads on to another.
const push = history.pushState.bind(history);
history.pushState = (state, unused, url) => {
  const stays = [new URL(url ?? "", location.href), new URL("..", import.meta.url)].some(
    ({ pathname }) => pathname === location.pathname,
  );
  if (stays || isLed()) history.replaceState(state, unused, url);
  else push(state, unused, url);
};

// The second half of a double click would send the form again, emptied, or press whatever lay under it.
/** @type {MouseEvent | undefined} */
let submitted;
/** @param {MouseEvent} event */
function passOverSecondClick(event) {
  const { timeStamp, x, y, target } = event;
  if (submitted && timeStamp - submitted.timeStamp < 500 && Math.hypot(x - submitted.x, y - submitted.y) < 6) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click" && target instanceof Element && target.closest("[data-testid=stFormSubmitButton]"))
    submitted = event.detail ? event : undefined;
}
for (const name of /** @type {const} */ (["pointerdown", "mousedown", "click"]))
  addEventListener(name, passOverSecondClick, true);

// Streamlit empties a list or a number box at Esc, if it may be empty. Esc should only close the list; × empties it.
addEventListener(
  "keydown",
  (event) => {
    const { key, target } = event;
    if (key !== "Escape" || !(target instanceof HTMLInputElement)) return;
    if (!target.closest(".stSelectbox, .stNumberInput")?.querySelector('[aria-label="Clear value"]')) return;
    event.stopPropagation();
    if (target.ariaExpanded !== "true") return;
    target.blur();
    target.focus();
  },
  true,
);
