// A section's own slider, for a number that its formulas take beside the counts. See `Dial` in `sections/blocks.py`.

import { set } from "./dom.js";
import { switches } from "./switches.js";
import { STYLES } from "./words.js";

/**
 * @param {HTMLElement} section
 * @param {() => void} update
 * @returns {{value: number, turned: boolean}} Kept up to date.
 */
export function addDial(section, update) {
  const [input, dial] = [section.querySelector("input[data-stops]"), { value: 0, turned: false }];
  if (!(input instanceof HTMLInputElement)) return dial;
  /** @type {number[]} */
  const stops = JSON.parse(input.dataset.stops ?? "");
  const name = `${input.defaultValue} ${stops}`;
  const read = () => {
    switches.set(name, input.value);
    Object.assign(dial, { value: stops[input.valueAsNumber], turned: input.value !== input.defaultValue });
    set(input, { "aria-valuetext": STYLES.percent(dial.value) });
  };
  Object.assign(input, { value: switches.get(name) ?? input.value, hidden: false });
  read();
  input.addEventListener("input", () => {
    read();
    update();
  });
  return dial;
}
