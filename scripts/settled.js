// For `harness.settle`, which calls this at each frame: has the page been at rest for the last three?
(call) => {
  const { dataset } = document.documentElement;
  if (!window.watch) {
    const watch = (window.watch = { phase: "finished" });
    // The fields of Streamlit's BackMsg and ForwardMsg, and the ways in which a run ends.
    const [RERUN, NEW_RUN, FINISHED, CUT_SHORT, FRAGMENT] = [11, 4, 6, 2, 3];
    const fields = (bytes) => {
      const found = {};
      let at = 0;
      const number = () => (bytes[at] & 127) + (bytes[at++] > 127 ? 128 * number() : 0);
      while (at < bytes.length) {
        const [tag, value] = [number(), number()];
        found[tag >> 3] = value;
        if (tag & 7) at += value;
      }
      return found;
    };
    const hear = ({ data }) => {
      const message = fields(new Uint8Array(data));
      if (NEW_RUN in message) Object.assign(watch, { phase: "running", turn: dataset.turn });
      if (FINISHED in message && watch.phase === "running" && message[FINISHED] !== CUT_SHORT) watch.phase = "finished";
      if (message[FINISHED] === FRAGMENT) watch.turn = undefined;
    };
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
      this.addEventListener("message", hear);
      if (RERUN in fields(message)) watch.phase = "asked";
      send.call(this, message);
    };
  }
  const { watch } = window;
  const answered =
    watch.phase === "finished" &&
    dataset.turn !== watch.turn &&
    !("busy" in dataset) &&
    document.querySelector('[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]');
  const undrawn = document.querySelectorAll(
    `.graph:empty, figure:empty, .cutline:empty, [data-testid="stSkeleton"], [data-stale="true"],
    :is([class*="st-key-view-"], [class*="st-key-section-"], [class*="st-key-upload-"]):not(:has(.cutline))`,
  );
  const resting = (answered || document.querySelector(".report")) && ![...undrawn].some((part) => part.checkVisibility({ contentVisibilityAuto: true }));
  watch.frames = resting && watch.call === call ? watch.frames + 1 : 0;
  watch.call = call;
  if (watch.frames === 2) watch.shown = performance.now(); // the first of them is now on screen
  return watch.frames >= 3;
}
