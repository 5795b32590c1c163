// The flow of cases through two tests. Each line is as thick as its share of them.

import { button, el, set, setText, svg } from "./dom.js";
import { percent, whole } from "./words.js";

/** @import {Compound} from "./compound.js" */

/** In percent of the diagram. A call's place is that of its number, negative first. */
const ROWS = [86, 50, 14];
const [FIRST, SECOND, CALLS] = [19, [38, 58], 76];

/** @param {number[][]} sizes */
const sum = (sizes) => sizes.flat().reduce((a, b) => a + b, 0);

/**
 * Those who have the second test; and by call, those whom the first settles and those whom the second does.
 * @param {Compound} model
 */
export function flows(model) {
  const [{ routes }, { tested, decides }] = [model.now, model.data.ways[model.way()]];
  return {
    tests: sum(tested.flatMap((first) => routes[first])),
    direct: routes.map((each, first) => (decides.includes(first) ? 0 : sum(each))),
    after: [0, 1, 2].map((second) => sum(decides.map((first) => routes[first][second]))),
  };
}

/**
 * @param {Compound} model
 * @param {((cell: string) => void) | undefined} list
 */
export function flow(model, list) {
  const [picture, root] = [
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }),
    el("div", { class: "routes" }),
  ];
  root.append(picture);
  /** @type {(from: number[], to: number[], label: number[]) => (size: number, all: number) => void} */
  const line = ([x, y], [toX, toY], [left, top]) => {
    const bend = Math.min(toX - x, 18) / 2;
    const path = svg("path", { d: `M${x} ${y}C${x + bend} ${y} ${x + bend} ${toY} ${x + 2 * bend} ${toY}H${toX}` });
    const label = el("span", { style: `left: ${left}%; top: ${top}%` });
    picture.append(path);
    root.append(label);
    return (size, all) => {
      set(path, { "stroke-width": size ? (1.5 + (20 * size) / all).toFixed(1) : 0 });
      setText(label, size ? whole(size) : "");
    };
  };
  /** @type {(kind: string, left: number, right: number, top: number) => (...texts: string[]) => HTMLElement} */
  const box = (kind, left, right, top) => {
    const lines = [el("b"), el("small")];
    const style = `left: ${left}%; right: ${100 - right}%; top: ${top}%`;
    const made = root.appendChild(el("div", { class: `step ${kind}`, style }, ...lines));
    return (...texts) => {
      for (const [at, text] of texts.entries()) setText(lines[at], text);
      return made;
    };
  };
  const direct = [0, 2].map((call) =>
    line([FIRST, 50], [CALLS, ROWS[call] + 4 * (1 - call)], [48, ROWS[call] + 4 * (1 - call)]),
  );
  const sent = line([FIRST, 50], [SECOND[0], 50], [32, 50]);
  const after = ROWS.map((row, call) =>
    line([SECOND[1], 50], [CALLS, row - 5 * (1 - call)], [67, 25 + (row - 5 * (1 - call)) / 2]),
  );
  const [first, second] = [box("", 0, FIRST, 50), box("second", SECOND[0], SECOND[1], 50)];
  const [negative, lacking, positive] = ["negative", "lacking", "positive"].map((kind, at) =>
    box(kind, CALLS, 100, ROWS[at]),
  );
  const classes = Object.entries({ equivocal_events: "with the event", equivocal_non_events: "without" }).map(
    ([cell, words]) => {
      const part = list ? button("", () => list(cell), { title: "List these cases" }) : el("i");
      lacking().lastChild?.appendChild(part);
      return () => setText(part, `${whole(model.now.matrix[cell])} ${words}`);
    },
  );
  model.listeners.push(() => {
    const [{ matrix }, found, [events, nonEvents]] = [model.now, flows(model), model.score.totals];
    const [all, names] = [events + nonEvents, model.models.map((each) => each.names.score)];
    direct[0](found.direct[0], all);
    direct[1](found.direct[2], all);
    sent(sum([found.after]), all);
    for (const [call, draw] of after.entries()) draw(found.after[call], all);
    first(names[0], `${whole(all)} tests`);
    set(second(names[1], `${whole(found.tests)} tests (${percent(found.tests / all)})`), { "data-tests": found.tests });
    positive("Positive", `${whole(matrix.tp)} found, ${whole(matrix.fp)} false`);
    negative("Negative", `${whole(matrix.tn)} cleared, ${whole(matrix.fn)} missed`);
    lacking(`${whole(found.after[1])} lack a result`).hidden = !found.after[1];
    for (const show of classes) show();
  });
  return root;
}
