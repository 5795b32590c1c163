// How the visitor has set the display switches, such as Log. A view is built anew whenever its data change, and its
// switches must stay put. The dashboard also keeps them over a reload.

import { choice } from "./dom.js";

/** @type {Map<string, string>} */
export const switches = new Map();

/**
 * A `choice` that begins as it was last left on this page.
 * @param {string} owner What tells this switch from others of its name.
 * @param {string} name
 * @param {string[]} labels
 * @param {(place: number) => void} onChoose
 * @param {number} usualPlace The place to begin at if the switch was never set.
 */
export function keptChoice(owner, name, labels, onChoose, usualPlace = 0) {
  const key = JSON.stringify([location.pathname, owner, name, usualPlace]);
  const keptPlace = labels.indexOf(switches.get(key) ?? "");
  const firstPlace = keptPlace < 0 ? usualPlace : keptPlace;
  /** @param {number} place */
  const keepAndChoose = (place) => {
    switches.set(key, labels[place]);
    onChoose(place);
  };
  return { ...choice(name, labels, keepAndChoose, firstPlace), firstPlace };
}
