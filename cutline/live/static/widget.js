// The notebook's side of `cutline/library/widget.py`. The view has a frame of its own, which keeps the notebook's
// styles, shortcuts and Plotly apart from Cutline's. `cell.js` runs inside it.

/**
 * @typedef {object} Widget
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (...heard: any[]) => void) => void} on
 * @property {(event: string, listener: (...heard: any[]) => void) => void} off
 */

/** The colours around an element, whatever the notebook calls them. @param {HTMLElement} element */
function theme(element) {
  let paper = "#fff";
  for (let at = element; at.parentElement; at = at.parentElement) {
    const colour = getComputedStyle(at).backgroundColor;
    if (!colour.startsWith("rgb(")) continue;
    paper = colour;
    break;
  }
  const [red, green, blue] = paper.match(/\d+/g)?.map(Number) ?? [255, 255, 255];
  return { paper, dark: red + green + blue < 384 };
}

/** @param {{model: Widget, el: HTMLElement}} host */
function render({ model, el }) {
  const [view, frame] = [String(Math.random()), document.createElement("iframe")];
  Object.assign(frame, { title: "Cutline's live view", style: "display: block; width: 100%; height: 0; border: 0" });
  let [sent, answered] = [0, 0];
  /** @param {object} message */
  const pass = (message) => frame.contentWindow?.postMessage(message, "*");
  const paint = () => pass({ theme: theme(el) });

  /**
   * @param {{view?: string, move?: number, setting?: string, refusal?: string, stale?: boolean}} message
   * @param {DataView[]} buffers
   */
  function fromPython({ setting, refusal, stale, ...to }, buffers) {
    const mine = to.view === view;
    if (mine && to.move) answered = to.move;
    if (stale) return model.send({ view, wants: "page" });
    // The answer to an earlier move would pull the handle back.
    if (setting && answered === sent) pass({ setting, refusal: mine && refusal });
    if (setting || !mine) return;
    frame.srcdoc = new TextDecoder().decode(buffers[0]);
    el.replaceChildren(frame);
  }

  /** @param {MessageEvent} event */
  function fromFrame({ source, data }) {
    if (source !== frame.contentWindow) return;
    if (data.height) frame.style.height = `${data.height}px`;
    if (data.rule) model.send({ view, move: ++sent, rule: data.rule });
    if (data.ready) {
      paint(); // a frame starts again whenever the notebook moves its cell
      model.send({ view });
    }
  }

  el.textContent = "Cutline's live view is waiting for Python. If nothing is running, run this cell again.";
  el.style.color = "var(--jp-content-font-color2, inherit)";
  const themes = new MutationObserver(paint);
  for (const root of [document.documentElement, document.body]) themes.observe(root, { attributes: true });
  addEventListener("message", fromFrame);
  model.on("msg:custom", fromPython);
  model.send({ view, wants: "page" });
  return () => {
    themes.disconnect();
    removeEventListener("message", fromFrame);
    model.off("msg:custom", fromPython);
  };
}

export default { render };
