// How the visitor has set the display switches, such as Log. A view is built anew whenever its data change, and its
// switches must stay put. The dashboard also keeps them over a reload.

import { choice } from "./dom.js";

/** @type {Map<string, string>} */
export const switches = new Map();

/**
 * A `choice` that begins as it was last left.
 * @param {string} name
 * @param {string[]} labels
 * @param {(place: number) => void} onChoose
 */
export function keptChoice(name, labels, onChoose) {
  const firstPlace = Math.max(0, labels.indexOf(switches.get(name) ?? ""));
  /** @param {number} place */
  const keepAndChoose = (place) => {
    switches.set(name, labels[place]);
    onChoose(place);
  };
  return { ...choice(name, labels, keepAndChoose, firstPlace), firstPlace };
}
