// Elements are built from nodes and text, never from markup, so a user's text stays text.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child An empty string adds nothing. */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/**
 * A new HTML element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * A new SVG element.
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * An element that the page's template is known to have.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * The data in a script element of JSON.
 * @param {Element | null} script
 */
export const jsonIn = (script) => JSON.parse(script?.textContent ?? "");

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const element = el("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * Change text in place. Adding or removing a node at every frame would have the browser restyle the page.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  const node = element.firstChild ?? element.appendChild(document.createTextNode(""));
  if (node.nodeValue !== text) node.nodeValue = text;
}

/**
 * @param {Element} element
 * @param {Attributes} attributes Only those that differ are touched.
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/**
 * @param {Element} element
 * @param {boolean} isShown
 */
export function setShown(element, isShown) {
  element.toggleAttribute("hidden", !isShown);
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} name
 * @param {string[]} labels
 * @param {(place: number) => void} onChoose
 * @param {number} firstPlace
 * @returns {{element: HTMLElement, show: (place: number) => void}} `show` presses a button, but calls nothing.
 */
export function choice(name, labels, onChoose, firstPlace = 0) {
  const buttons = labels.map((label, place) =>
    button(label, () => {
      show(place);
      onChoose(place);
    }),
  );
  /** @param {number} chosen */
  function show(chosen) {
    for (const [place, option] of buttons.entries()) setAttributes(option, { "aria-pressed": `${place === chosen}` });
  }
  show(firstPlace);
  return { element: el("div", { class: "choice", role: "group", "aria-label": name }, ...buttons), show };
}

/**
 * Follow a mouse, pen or finger from press to release, in the element's own pixels.
 * @param {HTMLElement} element
 * @param {(x: number, y: number, event: PointerEvent) => ((x: number, y: number) => void) | null} onPress
 *   Returns what to do at each move, or null to let the press pass.
 * @param {() => void} onRelease
 */
export function onDrag(element, onPress, onRelease) {
  element.addEventListener("pointerdown", (press) => {
    if (press.button !== 0 || !press.isPrimary) return;
    const { left, top } = element.getBoundingClientRect();
    const onMove = onPress(press.clientX - left, press.clientY - top, press);
    if (!onMove) return;
    press.preventDefault();
    element.setPointerCapture(press.pointerId);
    const drag = new AbortController();
    const untilEnd = { signal: drag.signal };
    element.addEventListener("pointermove", (move) => onMove(move.clientX - left, move.clientY - top), untilEnd);
    const end = () => {
      drag.abort();
      onRelease();
    };
    element.addEventListener("pointerup", end, untilEnd);
    element.addEventListener("pointercancel", end, untilEnd);
  });
}

/**
 * The words that follow a download's name, to say whose cases an element shows; empty where a study has only one set.
 * @param {Element} element
 */
export function whoseCases(element) {
  const side = element.closest("[data-cases]")?.getAttribute("data-cases");
  return side ? `, in the ${side} cases` : "";
}
