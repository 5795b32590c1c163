// Runs in the page, and notes each frame in which a drag has changed the picture.
(() => {
  /** @type {{at: number, lag: number}[]} */
  const frames = [];
  const watched = '.handle, [data-cell], [data-testid="stMetricValue"], .shapelayer';
  const picture = () => [...document.querySelectorAll(watched)].map((part) => part.outerHTML).join();
  let [last, input] = [picture(), 0];
  for (const name of ["pointermove", "pointerup"])
    addEventListener(
      name,
      (event) => {
        input = event.timeStamp;
      },
      true,
    );
  // A message sent during a frame arrives once that frame has been painted.
  const painted = new MessageChannel();
  painted.port1.onmessage = () => {
    const [now, at] = [picture(), performance.now()];
    if (now !== last) frames.push({ at, lag: at - input });
    last = now;
  };
  const tick = () => {
    painted.port2.postMessage(null);
    requestAnimationFrame(tick);
  };
  tick();
  Object.assign(window, { takeFrames: () => frames.splice(0) });
})();
