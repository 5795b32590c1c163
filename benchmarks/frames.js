// Runs in the page, and notes each frame in which a drag has changed the picture. `takeFrames` gives those so far.
(() => {
  /** @type {{time: number, lag: number}[]} */
  const frames = [];
  const watched = '.handle, [data-cell], [data-testid="stMetricValue"], .shapelayer';
  const readPicture = () => [...document.querySelectorAll(watched)].map((part) => part.outerHTML).join();
  let lastPicture = readPicture();
  let lastInputTime = 0;

  /** @param {Event} event */
  function noteInput(event) {
    lastInputTime = event.timeStamp;
  }
  addEventListener("pointermove", noteInput, true);
  addEventListener("pointerup", noteInput, true);

  // A message sent during a frame arrives once that frame has been painted.
  const painted = new MessageChannel();
  painted.port1.onmessage = () => {
    const picture = readPicture();
    const time = performance.now();
    if (picture !== lastPicture) frames.push({ time, lag: time - lastInputTime });
    lastPicture = picture;
  };
  function atEachFrame() {
    painted.port2.postMessage(null);
    requestAnimationFrame(atEachFrame);
  }
  atEachFrame();
  Object.assign(window, { takeFrames: () => frames.splice(0) });
})();
