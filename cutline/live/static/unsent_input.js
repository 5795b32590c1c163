// What only the browser knows, kept over a reload or a restart: the display switches, and text that is not yet entered.

import { switches } from "./display_switches.js";

const STORAGE_KEY = "cutline.unsent";
const PASTED_ROWS = "st-key-pasted"; // patient rows are never stored
const FORM = "[data-testid=stForm]";
const SUBMIT_BUTTON = "[data-testid=stFormSubmitButton] button";

/** By the class that Streamlit makes of a widget's key. @type {Map<string, {text: string, box?: Element}>} */
const drafts = new Map();

/** The text of each box that was typed in and not entered. */
export const halfTypedTexts = () => Object.fromEntries([...drafts].map(([key, { text }]) => [key, text]));

/** Forget the text that a new session has taken over, and that of boxes which have left the page. */
export function forgetGoneDrafts() {
  for (const [key, { box }] of drafts) {
    const isStillOpen = box?.isConnected || box?.closest(FORM);
    if (!isStillOpen) drafts.delete(key);
  }
}

/**
 * Part each text from its box. A new session has been given the text, so the old one's boxes no longer speak for it.
 */
export function detachDrafts() {
  for (const [key, { text }] of drafts) drafts.set(key, { text });
}

/**
 * Forget the text that has just been entered.
 * @param {Element} element A box, or a form.
 */
function forgetDraftsIn(element) {
  if (document.getElementById("root")?.inert) return; // nothing is entered while there is no session
  for (const [key, { box }] of drafts) if (box && element.contains(box)) drafts.delete(key);
}

/** @param {Event} event */
function noteDraft({ target: box }) {
  if (!(box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement)) return;
  const container = box.closest(".stTextInput, .stTextArea")?.closest(".stElementContainer");
  const key = [...(container?.classList ?? [])].find((name) => name.startsWith("st-key-"));
  if (key && key !== PASTED_ROWS) drafts.set(key, { text: box.value, box });
}

function store() {
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ switches: [...switches], typing: halfTypedTexts() }));
}

function restore() {
  const stored = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
  sessionStorage.removeItem(STORAGE_KEY);
  for (const [key, value] of stored.switches ?? []) switches.set(key, value);
  for (const [key, text] of Object.entries(stored.typing ?? {})) drafts.set(key, { text });
}

restore();
addEventListener("pagehide", store);
addEventListener("input", noteDraft);

// A box is entered when it is left, and one in a form when the form is sent.
addEventListener("focusout", ({ target }) => {
  if (target instanceof Element && !target.closest(FORM)) forgetDraftsIn(target);
});
addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
  const enters = key === "Enter" && (target instanceof HTMLInputElement || ctrlKey || metaKey);
  if (enters && target instanceof Element) forgetDraftsIn(target.closest(FORM) ?? target);
});
addEventListener("click", ({ target }) => {
  const form = target instanceof Element ? target.closest(SUBMIT_BUTTON)?.closest(FORM) : null;
  if (form) forgetDraftsIn(form);
});
