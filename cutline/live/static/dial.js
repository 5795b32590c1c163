// A section's own slider, for a number that its formulas take beside the counts. See `Dial` in `document/blocks.py`.

import { switches } from "./display_switches.js";
import { setAttributes } from "./dom.js";
import { percent } from "./formatting.js";

/** @typedef {{value: number, isTurned: boolean}} Dial */

/**
 * Make a section's dial work, if it has one.
 * @param {HTMLElement} section
 * @param {() => void} onTurn
 * @returns {Dial} Kept up to date.
 */
export function addDial(section, onTurn) {
  const dial = { value: 0, isTurned: false };
  const input = section.querySelector("input[data-stops]");
  if (!(input instanceof HTMLInputElement)) return dial;

  /** @type {number[]} */
  const stops = JSON.parse(input.dataset.stops ?? "");
  const key = `${input.defaultValue} ${stops}`;
  const read = () => {
    switches.set(key, input.value);
    dial.value = stops[input.valueAsNumber];
    dial.isTurned = input.value !== input.defaultValue;
    setAttributes(input, { "aria-valuetext": percent(dial.value) });
  };
  input.value = switches.get(key) ?? input.value;
  input.hidden = false;
  read();
  input.addEventListener("input", () => {
    read();
    onTurn();
  });
  return dial;
}
