// For `harness.settle`, which calls this at each frame: has the page been at rest for the last three?
// `call` differs between one wait and the next, so that each counts its own frames.
(call) => {
  const FRAMES_AT_REST = 3;
  // The numbers of some fields in Streamlit's BackMsg and ForwardMsg.
  const RERUN = 11;
  const NEW_RUN = 4;
  const FINISHED = 6;
  // Two of the ways in which a run ends.
  const CUT_SHORT = 2;
  const FRAGMENT = 3;
  const { dataset } = document.documentElement;

  /** A protobuf message's top fields by number. Each is its value if that is a number, and else its length. */
  function readFields(bytes) {
    let position = 0;
    function readVarint() {
      const byte = bytes[position++];
      return byte > 127 ? (byte & 127) + 128 * readVarint() : byte;
    }
    const fields = {};
    while (position < bytes.length) {
      const tag = readVarint();
      const value = readVarint();
      fields[tag >> 3] = value;
      const isLength = (tag & 7) !== 0;
      if (isLength) position += value;
    }
    return fields;
  }

  /** Listen on Streamlit's socket, and give an object that keeps up with the phase of its last run. */
  function watchRuns() {
    const watch = { phase: "finished" };
    function noteReply({ data }) {
      const message = readFields(new Uint8Array(data));
      if (NEW_RUN in message) {
        watch.phase = "running";
        watch.turn = dataset.turn;
      }
      if (FINISHED in message && watch.phase === "running" && message[FINISHED] !== CUT_SHORT) watch.phase = "finished";
      if (message[FINISHED] === FRAGMENT) watch.turn = undefined; // a fragment's run marks no new turn
    }
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
      this.addEventListener("message", noteReply);
      if (RERUN in readFields(message)) watch.phase = "asked";
      send.call(this, message);
    };
    return watch;
  }

  /** Whether the server has finished its last run, and the page has taken that in. */
  function isAnswered(watch) {
    const idle = '[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]';
    const isNewTurn = dataset.turn !== watch.turn;
    return watch.phase === "finished" && isNewTurn && !("busy" in dataset) && document.querySelector(idle) !== null;
  }

  /** Whether nothing in view is empty, stale or a placeholder. */
  function isDrawn() {
    const undrawn = document.querySelectorAll(
      `.graph:empty, figure:empty, .cutline:empty, [data-testid="stSkeleton"], [data-stale="true"],
      :is([class*="st-key-view-"], [class*="st-key-section-"], [class*="st-key-upload-"]):not(:has(.cutline))`,
    );
    return ![...undrawn].some((part) => part.checkVisibility({ contentVisibilityAuto: true }));
  }

  window.watch ??= watchRuns();
  const { watch } = window;
  const isReport = document.querySelector(".report") !== null; // which has no server to wait for
  const isAtRest = (isReport || isAnswered(watch)) && isDrawn();
  watch.frames = isAtRest && watch.call === call ? watch.frames + 1 : 0;
  watch.call = call;
  if (watch.frames === 2) watch.shown = performance.now(); // the first of them is now on screen
  return watch.frames >= FRAMES_AT_REST;
}
