// Thresholds in words, where they can be typed, made strict, or turned from a cutoff into a band or tiers.

import { button, choice, el, setShown, setText } from "./dom.js";
import { ruleMenu } from "./rule_menu.js";
import { comparisonSign } from "./rule_text.js";

/** @import {Model} from "./live_model.js" */
/** @import {Thresholds} from "./rule_types.js" */
/** @import {ScoreModel} from "./score_model.js" */
/** @import {Host, Names} from "./types.js" */

const LONGEST_SHORT_STATUS = 50; // characters
const LARGEST_EDGE = 1e300;
/** 1,500 could have a decimal comma or grouped thousands. A comma anywhere else is a decimal comma. */
const AMBIGUOUS_COMMA = /^-?[1-9]\d{0,2},\d{3}$/;

/**
 * Whether the editor has a control. A lesson has only its own.
 * @type {(model: Model, control: string) => boolean}
 */
const offers = (model, control) => model.setting.controls?.includes(control) ?? true;

/**
 * The score that some typed text stands for, or NaN.
 * @param {Names} names
 * @param {string} text
 */
function parseScore(names, text) {
  const typed = text.trim();
  if (names.levels.length) {
    const place = names.levels.findIndex((level) => level.toLowerCase() === typed.toLowerCase());
    return place < 0 ? NaN : place + 1;
  }
  const unit = names.unit.trim();
  const withoutUnit = typed.endsWith(unit) ? typed.slice(0, typed.length - unit.length) : typed;
  const number = withoutUnit.trim().replace("−", "-");
  if (!number || AMBIGUOUS_COMMA.test(number)) return NaN;
  return Number(number.replace(",", "."));
}

/**
 * A box for an edge, which keeps to the rule except while it is typed in.
 * @param {ScoreModel} model
 * @param {string} label
 * @param {() => number} placeOfEdge Among the ascending edges.
 * @param {number} leastWidth In characters.
 */
function edgeBox(model, label, placeOfEdge, leastWidth) {
  const { levels } = model.names;
  const input = el("input", { "aria-label": label, autocomplete: "off", spellcheck: "false" });
  let isTyping = false;
  input.addEventListener("input", () => (isTyping = true));
  input.addEventListener("blur", () => (isTyping = false));
  input.addEventListener("change", () => {
    const value = parseScore(model.names, input.value);
    const wanted = levels.join(", ") || "a number, such as 0.25 or 1500";
    model.say("");
    if (!Number.isFinite(value)) model.say(`The rule is unchanged. Type ${wanted}.`);
    else if (Math.abs(value) > LARGEST_EDGE) model.say("That number is too large. The rule is unchanged.");
    else model.typeEdge(placeOfEdge(), value);
    isTyping = false;
  });

  function update() {
    if (isTyping) return;
    const value = model.rule.edges[placeOfEdge()];
    const text = levels[value - 1] ?? String(value);
    if (input.value !== text) input.value = text;
    input.style.width = `${Math.max(leastWidth, text.length + 3)}ch`;
  }
  return { input, update };
}

/**
 * Each edge of tiers, to type in or to remove.
 * @param {ScoreModel} model
 */
function tierCutoffs(model) {
  const element = el("span", { class: "cutoffs", title: "A score on a cutoff belongs to the tier of higher risk" });
  /** @type {ReturnType<typeof edgeBox>[]} */
  let boxes = [];

  /** @type {(box: {input: HTMLElement}, place: number) => HTMLElement} */
  function withRemoveButton({ input }, place) {
    const label = `Remove cutoff ${place + 1}`;
    const remove = button("×", () => model.removeCutoff(place), { "aria-label": label, title: label });
    return el("span", {}, input, remove);
  }

  model.onDraw(() => {
    const edges = model.hasTiers ? model.rule.edges : [];
    setShown(element, model.hasTiers);
    if (edges.length !== boxes.length) {
      boxes = edges.map((_, place) => edgeBox(model, `Cutoff ${place + 1}`, () => place, 7));
      element.replaceChildren("Tiers at", ...boxes.map(withRemoveButton), model.names.unit);
    }
    for (const box of boxes) box.update();
  });
  return element;
}

/**
 * One call's condition: "Positive if [≥] [0.22]". That of the negative call shows only for a band.
 * @param {ScoreModel} model
 * @param {"Negative" | "Positive"} call
 */
function condition(model, call) {
  const isPositive = call === "Positive";
  const isAbove = isPositive !== model.names.lower_is_event;
  const comparison = isPositive ? "strictPositive" : "strictNegative";
  const sign = el(
    "select",
    { "aria-label": `${call} call's comparison`, title: "Whether a score exactly on the edge gets this call" },
    el("option", {}, comparisonSign(isAbove, false)),
    el("option", {}, comparisonSign(isAbove, true)),
  );
  sign.addEventListener("change", () => {
    model.use(model.rule.withComparison({ [comparison]: sign.value === comparisonSign(isAbove, true) }));
  });
  const placeOfEdge = () => (isAbove ? model.rule.edges.length - 1 : 0);
  const box = edgeBox(model, `${call} call's edge`, placeOfEdge, 10);
  const fixedSign = el("span");
  const shownSign = offers(model, "sign") ? sign : fixedSign;
  const element = el("span", { class: "condition" }, `${call} if`, shownSign, box.input, model.names.unit);

  model.onDraw(() => {
    setShown(element, !model.hasTiers && (isPositive || model.rule.hasMiddle));
    const signInForce = comparisonSign(isAbove, model.rule[comparison]);
    if (sign.value !== signInForce) sign.value = signInForce;
    setText(fixedSign, signInForce);
    box.update();
  });
  return element;
}

/**
 * The conditions of both calls, in the order of the axis.
 * @param {ScoreModel} model
 */
export function conditions(model) {
  const both = [condition(model, "Negative"), condition(model, "Positive")];
  return model.names.lower_is_event ? both.reverse() : both;
}

/**
 * Any warning about the rule, or else where the rule came from. A long text has a line to itself, and wraps.
 * @param {Model} model
 */
export function statusLine(model) {
  const element = el("span", { class: "status", role: "status" });
  model.onDraw(() => {
    const { warning } = model;
    const text = warning || model.origin;
    if (text === element.textContent && model.isSettled === !element.style.minHeight) return;
    // Until Python has answered, the line keeps its room, so that nothing moves under the hand.
    if (model.isSettled) element.style.minHeight = "";
    else element.style.minHeight ||= `${element.offsetHeight}px`;
    if (model.isSettled || warning) element.classList.toggle("long", text.length > LONGEST_SHORT_STATUS);
    setText(element, text);
    element.classList.toggle("warning", Boolean(warning));
  });
  return element;
}

/**
 * The switch between a cutoff and a band.
 * @param {Model} model
 * @param {() => boolean} hasBand
 * @param {(wantsBand: boolean) => void} onChange
 */
export function bandSwitch(model, hasBand, onChange) {
  const { element, show } = choice("Kind of rule", ["Cutoff", "Equivocal band"], (place) => {
    const wantsBand = place === 1;
    if (wantsBand !== hasBand()) onChange(wantsBand);
    model.requestDraw(); // a band may have found no room to open
  });
  model.onDraw(() => {
    show(hasBand() ? 1 : 0);
    setShown(element, !model.hasTiers);
  });
  return element;
}

/** @type {(band: Thresholds, cutoff: Thresholds) => boolean} */
const surrounds = (band, cutoff) =>
  band.hasMiddle && !cutoff.hasMiddle && band.low <= cutoff.low && cutoff.low <= band.high;

/**
 * A band switch that goes back to the cutoff or band last left, if that still fits.
 * @param {ScoreModel} model
 */
function rememberingBandSwitch(model) {
  /** @type {Thresholds | undefined} */
  let lastLeft;
  /** @param {boolean} wantsBand */
  function change(wantsBand) {
    const { rule } = model;
    if (lastLeft && (surrounds(lastLeft, rule) || surrounds(rule, lastLeft))) model.use(rule.withEdges(lastLeft.edges));
    else model.use(wantsBand ? model.surroundingBand : model.middleCutoff);
    lastLeft = rule;
  }
  return bandSwitch(model, () => model.rule.hasMiddle, change);
}

/**
 * All the controls of one score's thresholds.
 * @param {ScoreModel} model
 * @param {Host["ask"]} [ask] Where there is none, tiers are the only further kind of rule, and there is no menu.
 */
export function ruleEditor(model, ask) {
  const addCutoff = button("Add a cutoff", () => model.addCutoff(), { title: "Sort patients into tiers of risk" });
  model.onDraw(() => setShown(addCutoff, model.canAddCutoff && (model.hasTiers || !ask)));
  return el(
    "div",
    { class: "editor" },
    offers(model, "band") ? rememberingBandSwitch(model) : "",
    ...conditions(model),
    tierCutoffs(model),
    offers(model, "tiers") ? addCutoff : "",
    ask ? ruleMenu(model, ask) : "",
    statusLine(model),
  );
}
