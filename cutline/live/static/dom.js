// Elements are built from nodes and text, never from markup, so a user's text stays text.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  set(element, attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const made = el("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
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
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} name
 * @param {string[]} labels
 * @param {(place: number) => void} choose
 * @param {number} first
 */
export function choice(name, labels, choose, first = 0) {
  /** @param {number} chosen */
  const show = (chosen) =>
    buttons.forEach((each, place) => {
      set(each, { "aria-pressed": String(place === chosen) });
    });
  const buttons = labels.map((label, place) =>
    button(label, () => {
      show(place);
      choose(place);
    }),
  );
  show(first);
  return { element: el("div", { class: "choice", role: "group", "aria-label": name }, ...buttons), show };
}

/**
 * Follow a mouse, pen or finger from press to release, in the element's own pixels.
 * @param {HTMLElement} element
 * @param {(x: number, y: number, event: PointerEvent) => ((x: number, y: number) => void) | null} press
 *   Returns what to do at each move, or null to let the press pass.
 * @param {() => void} release
 */
export function onDrag(element, press, release) {
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const box = element.getBoundingClientRect();
    const move = press(event.clientX - box.left, event.clientY - box.top, event);
    if (!move) return;
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
    const following = new AbortController();
    const { signal } = following;
    element.addEventListener("pointermove", (at) => move(at.clientX - box.left, at.clientY - box.top), { signal });
    const end = () => {
      following.abort();
      release();
    };
    for (const name of ["pointerup", "pointercancel"]) element.addEventListener(name, end, { signal });
  });
}
