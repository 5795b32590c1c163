// What only the browser knows, kept over a reload or a restart: the display switches, and text that is not yet entered.

import { switches } from "./switches.js";

const STORAGE_KEY = "cutline.unsent";
const PASTED_ROWS = "st-key-pasted"; // patient rows are never stored
const FORM = "[data-testid=stForm]";

/** By the class that Streamlit makes of a widget's key. @type {Map<string, {text: string, box?: Element}>} */
const typing = new Map();

const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
sessionStorage.removeItem(STORAGE_KEY);
for (const [key, value] of stored.switches ?? []) switches.set(key, value);
for (const [key, text] of Object.entries(stored.typing ?? {})) typing.set(key, { text });

/** The text of each box that was typed in and not entered. */
export const halfTyped = () => Object.fromEntries([...typing].map(([key, { text }]) => [key, text]));

/** Forget the text that a new session has taken over, and that of boxes which have left the page. */
export function forgetGone() {
  for (const [key, { box }] of typing) if (!box?.isConnected && !box?.closest(FORM)) typing.delete(key);
}

/** A new session has been given the text, so the boxes of the old one no longer speak for it. */
export function handedOver() {
  for (const [key, { text }] of typing) typing.set(key, { text });
}

/** @param {Element} element A box, or a form. */
function forgetWithin(element) {
  if (document.getElementById("root")?.inert) return; // nothing is entered while there is no session
  for (const [key, { box }] of typing) if (box && element.contains(box)) typing.delete(key);
}

addEventListener("input", ({ target: box }) => {
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return;
  const container = box.closest(".stTextInput, .stTextArea")?.closest(".stElementContainer");
  const key = [...(container?.classList ?? [])].find((name) => name.startsWith("st-key-"));
  if (key && key !== PASTED_ROWS) typing.set(key, { text: box.value, box });
});

// A box is entered when it is left, and one in a form when the form is sent.
addEventListener("focusout", ({ target }) => {
  if (target instanceof Element && !target.closest(FORM)) forgetWithin(target);
});
addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
  const sends = key === "Enter" && (target instanceof HTMLInputElement || ctrlKey || metaKey);
  if (sends && target instanceof Element) forgetWithin(target.closest(FORM) ?? target);
});
addEventListener("click", ({ target }) => {
  const form = target instanceof Element && target.closest("[data-testid=stFormSubmitButton] button")?.closest(FORM);
  if (form) forgetWithin(form);
});

addEventListener("pagehide", () =>
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ switches: [...switches], typing: halfTyped() })),
);
