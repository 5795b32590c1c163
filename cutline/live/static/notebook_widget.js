// The notebook's side of `cutline/library/widget.py`. The view has a frame of its own, which keeps the notebook's
// styles, shortcuts and Plotly apart from Cutline's.

/**
 * @typedef {object} Widget
 * @property {(message: object) => void} send
 * @property {(event: string, listener: (...heard: any[]) => void) => void} on
 * @property {(event: string, listener: (...heard: any[]) => void) => void} off
 */

/**
 * The first solid colour behind an element.
 * @param {HTMLElement} element
 */
function backgroundOf(element) {
  for (let ancestor = element; ancestor.parentElement; ancestor = ancestor.parentElement) {
    const colour = getComputedStyle(ancestor).backgroundColor;
    if (colour.startsWith("rgb(")) return colour;
  }
  return "rgb(255, 255, 255)";
}

/**
 * The colours around an element, whatever the notebook calls them.
 * @param {HTMLElement} element
 */
function themeAround(element) {
  const paper = backgroundOf(element);
  const [red, green, blue] = paper.match(/\d+/g)?.map(Number) ?? [];
  return { paper, dark: (red + green + blue) / 3 < 128 };
}

/** One display of the widget. It passes messages between Python and its frame, and numbers its moves. */
class Display {
  id = String(Math.random());
  frame = document.createElement("iframe");
  lastMove = 0;
  lastAnswered = 0;

  /**
   * @param {Widget} widget
   * @param {HTMLElement} holder
   */
  constructor(widget, holder) {
    this.widget = widget;
    this.holder = holder;
    this.frame.title = "Cutline's live view";
    this.frame.style.cssText = "display: block; width: 100%; height: 0; border: 0";
  }

  /** @param {object} message */
  tellPython(message) {
    this.widget.send({ view: this.id, ...message });
  }

  /** @param {object} message */
  tellFrame(message) {
    this.frame.contentWindow?.postMessage(message, "*");
  }

  sendTheme = () => this.tellFrame({ theme: themeAround(this.holder) });

  /**
   * Every display hears each of Python's messages.
   * @param {{view?: string, move?: number, setting?: string, refusal?: string, stale?: boolean}} message
   * @param {DataView[]} buffers
   */
  hearPython = ({ view, move, setting, refusal, stale }, buffers) => {
    const isForThis = view === this.id;
    if (isForThis && move) this.lastAnswered = move;
    if (stale) {
      this.tellPython({ wants: "page" });
    } else if (setting) {
      // The answer to an earlier move would pull the handle back.
      if (this.lastAnswered === this.lastMove) this.tellFrame({ setting, refusal: isForThis ? refusal : undefined });
    } else if (isForThis) {
      this.frame.srcdoc = new TextDecoder().decode(buffers[0]);
      this.holder.replaceChildren(this.frame);
    }
  };

  /** @param {MessageEvent} event */
  hearFrame = ({ source, data }) => {
    if (source !== this.frame.contentWindow) return;
    if (data.height) this.frame.style.height = `${data.height}px`;
    if (data.rule) {
      this.lastMove += 1;
      this.tellPython({ move: this.lastMove, rule: data.rule });
    }
    if (data.ready) {
      this.sendTheme(); // a frame starts again whenever the notebook moves its cell
      this.tellPython({});
    }
  };
}

/**
 * Show the widget in a cell. anywidget calls this.
 * @param {{model: Widget, el: HTMLElement}} host
 * @returns {() => void} Cleans up.
 */
function render({ model: widget, el: holder }) {
  const display = new Display(widget, holder);
  holder.textContent = "Cutline's live view is waiting for Python. If nothing is running, run this cell again.";
  holder.style.color = "var(--jp-content-font-color2, inherit)";
  const themeObserver = new MutationObserver(display.sendTheme);
  for (const root of [document.documentElement, document.body]) themeObserver.observe(root, { attributes: true });
  addEventListener("message", display.hearFrame);
  widget.on("msg:custom", display.hearPython);
  display.tellPython({ wants: "page" });
  return () => {
    themeObserver.disconnect();
    removeEventListener("message", display.hearFrame);
    widget.off("msg:custom", display.hearPython);
  };
}

export default { render };
