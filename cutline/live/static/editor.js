// The rule in words, where it can be typed, made strict, or turned from a cutoff into a band or tiers.

import { button, choice, el, set, setText } from "./dom.js";
import { MOST_TIERS } from "./model.js";
import { everyEdge, signs } from "./words.js";

/** @import {Edge, Model, Outer} from "./model.js" */
/** @import {Host} from "./types.js" */

/**
 * @param {Model} model
 * @param {string} text
 */
function parse(model, text) {
  const level = model.names.levels.findIndex((word) => word.toLowerCase() === text.trim().toLowerCase());
  if (model.names.levels.length) return level + 1 || NaN;
  const [typed, unit] = [text.trim().replace("−", "-"), model.names.unit.trim()];
  const number = typed.endsWith(unit) ? typed.slice(0, typed.length - unit.length).trim() : typed;
  // 1,500 could be either; a comma anywhere else is a decimal comma.
  return !number || /^-?[1-9]\d{0,2},\d{3}$/.test(number) ? NaN : Number(number.replace(",", "."));
}

/**
 * A box for an edge, which keeps to the rule except while it is typed in.
 * @param {Model} model
 * @param {string} label
 * @param {(value: number) => void} take
 */
function edgeBox(model, label, take) {
  const input = el("input", { "aria-label": label, autocomplete: "off", spellcheck: "false" });
  let typing = false;
  input.addEventListener("input", () => (typing = true));
  input.addEventListener("blur", () => (typing = false));
  input.addEventListener("change", () => {
    const value = parse(model, input.value);
    model.say("");
    const wanted = model.names.levels.join(", ") || "a number, such as 0.25 or 1500";
    if (!Number.isFinite(value)) model.say(`The rule is unchanged. Type ${wanted}.`);
    else if (Math.abs(value) > 1e300) model.say("That number is too large. The rule is unchanged.");
    else take(value);
    typing = false;
  });
  /** @type {(value: number, least: number) => void} */
  const show = (value, least) => {
    if (typing) return;
    const text = model.names.levels[value - 1] ?? String(value);
    if (input.value !== text) input.value = text;
    input.style.width = `${Math.max(least, text.length + 3)}ch`;
  };
  return { input, show };
}

/** Each edge of tiers, to type in or to remove. @param {Model} model */
function cutoffs(model) {
  const element = el("span", { class: "cutoffs", title: "A score on a cutoff belongs to the tier of higher risk" });
  /** @type {ReturnType<typeof edgeBox>[]} */
  let boxes = [];
  model.listeners.push(() => {
    const edges = model.isTiered ? everyEdge(model.rule) : [];
    element.toggleAttribute("hidden", !edges.length);
    if (edges.length !== boxes.length) {
      boxes = edges.map((_, at) => edgeBox(model, `Cutoff ${at + 1}`, (value) => model.typeCutoff(at, value)));
      const parts = boxes.map(({ input }, at) => {
        const label = `Remove cutoff ${at + 1}`;
        return el(
          "span",
          {},
          input,
          button("×", () => model.removeCutoff(at), { "aria-label": label, title: label }),
        );
      });
      element.replaceChildren("Tiers at", ...parts, model.names.unit);
    }
    for (const [at, { show }] of boxes.entries()) show(edges[at], 7);
  });
  return element;
}

/**
 * One call's condition: "Positive if [≥] [0.22]".
 * @param {Model} model
 * @param {number} side 0 for the negative call, 1 for the positive.
 */
export function condition(model, side) {
  const [call, strict] = /** @type {const} */ ([
    ["Negative", "strict_negative"],
    ["Positive", "strict_positive"],
  ])[side];
  const edge = model.edges[side];
  const options = [...signs(model.names)[side]].map((sign) => el("option", {}, sign));
  const sign = el(
    "select",
    { "aria-label": `${call} call's comparison`, title: "Whether a score exactly on the edge gets this call" },
    ...options,
  );
  sign.addEventListener("change", () => {
    model.move({ [strict]: sign.selectedIndex === 1 });
    model.commit();
  });
  const { input, show } = edgeBox(model, `${call} call's edge`, (value) => {
    const [low, high] = [
      edge === "high" && model.isBand ? model.rule.low : value,
      edge === "low" && model.isBand ? model.rule.high : value,
    ];
    if (low > high) model.say("The band's low edge cannot be above its high edge. The rule is unchanged.");
    else model.type(low, high);
  });
  const element = el("span", { class: "condition" }, `${call} if`, sign, input, model.names.unit);
  model.listeners.push(() => {
    element.toggleAttribute("hidden", model.isTiered || (side === 0 && !model.isBand));
    if (sign.selectedIndex !== Number(model.rule[strict])) sign.selectedIndex = Number(model.rule[strict]);
    show(model.rule[edge], 10);
  });
  return element;
}

/** @param {Model} model */
export function caution(model) {
  const { low, high } = model.rule;
  /** @param {Edge} edge Whether a score exactly on this edge goes with the lower scores. */
  const goesDown = (edge) => model.inclusive(edge) === model.sign > 0;
  const inside = model.score.limits.find(({ sign, value }) => {
    if (">≥".includes(sign)) return high > value || (sign === "≥" && high === value && goesDown("high"));
    const beyondZero = value > 0 && (high < 0 || (high === 0 && !goesDown("high")));
    return !beyondZero && (low < value || (sign === "≤" && low === value && !goesDown("low")));
  });
  return inside ? `An edge lies inside the range “${inside.sign}${inside.value}”, so those calls are a guess.` : "";
}

/**
 * The one way in to every further kind of rule.
 * @param {Model} model
 * @param {NonNullable<Host["ask"]>} ask
 */
function menu(model, ask) {
  const select = el("select", { class: "more", "aria-label": "More rules" });
  let shape = "";
  model.listeners.push(() => {
    const { groups = [], second = [] } = model.setting.offers ?? {};
    select.toggleAttribute("hidden", model.isTiered);
    if (shape === JSON.stringify([model.isBand, groups, second])) return;
    shape = JSON.stringify([model.isBand, groups, second]);
    /** @type {(label: string, kind: string, columns: string[]) => HTMLElement[]} */
    const listed = (label, kind, columns) =>
      columns.length
        ? [el("optgroup", { label }, ...columns.map((name) => el("option", { value: `${kind}:${name}` }, name)))]
        : [];
    select.replaceChildren(
      el("option", { value: "", hidden: "" }, "More rules"),
      ...(model.isBand ? [] : [el("option", { value: "tiers:" }, "Add a cutoff, for tiers of risk")]),
      ...listed("A cutoff for each group of", "groups", groups),
      ...listed(model.isBand ? "A second test for the equivocals" : "A second test", "second", second),
    );
    select.value = "";
  });
  select.addEventListener("change", () => {
    const [kind, column] = select.value.split(/:(.*)/s);
    select.value = "";
    if (kind === "tiers") model.addCutoff();
    else ask(kind, column);
  });
  return select;
}

/**
 * @param {Model} model
 * @param {Host["ask"]} ask Where there is none, tiers are the only further kind.
 */
export function editor(model, ask = undefined) {
  /** @type {Record<Outer, number> | null} The cutoff or band last left, to go back to. */
  let other = null;
  const kind = choice("Kind of rule", ["Cutoff", "Equivocal band"], (place) => {
    if (Boolean(place) === model.isBand) return;
    const { low, high } = model.rule;
    const fits = other && (place ? other.low <= low && low <= other.high : low <= other.low && other.high <= high);
    const fresh = place ? model.surroundingBand : model.middle;
    model.move(other && fits && other.low < other.high === Boolean(place) ? other : fresh);
    model.commit();
    model.changed();
    other = { low, high };
  });
  const add = button("Add a cutoff", () => model.addCutoff(), { title: "Sort patients into tiers of risk" });
  const status = el("span", { class: "status", role: "status" });
  const conditions = model.sign > 0 ? [0, 1] : [1, 0];
  model.listeners.push(() => {
    const warning = model.message || caution(model);
    kind.show(Number(model.isBand));
    kind.element.toggleAttribute("hidden", model.isTiered);
    add.toggleAttribute(
      "hidden",
      model.isTiered ? model.handled().length === MOST_TIERS - 1 : model.isBand || Boolean(ask),
    );
    setText(status, warning || model.origin);
    set(status, { title: warning || model.origin });
    status.classList.toggle("warning", Boolean(warning));
  });
  return el(
    "div",
    { class: "editor" },
    kind.element,
    ...conditions.map((side) => condition(model, side)),
    cutoffs(model),
    add,
    ask ? menu(model, ask) : "",
    status,
  );
}
