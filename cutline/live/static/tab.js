// The tab's end of `tab_channel.py`. A session can go while its tab stays, so the tab keeps all that it takes to
// make another: the analysis in its storage, and the files in its memory. It takes no action while it has no session.

import { el } from "./dom.js";
import { save } from "./save.js";
import { forgetGone, halfTyped, handedOver } from "./unsent.js";

/** @import {Component} from "./components.js" */
/** @typedef {{name: string, id: string, place: number, rule: unknown}} Move */

const STORAGE_KEY = "cutline.session";
const ASLEEP = 90_000; // a hidden tab's timers still run once a minute

/** By handle. Never a Blob, which a browser may page out to disk. @type {Map<string, ArrayBuffer>} */
const files = new Map();
/** @type {Set<string>} */
const fetching = new Set();
/** The names of files on their way up, and how far each has come. @type {Map<string, string>} */
const sending = new Map();
/** When the last file was chosen. */
let lastChosen = 0;
/** Those that Python has not yet heard. @type {(Move & {at: number})[]} */
let moves = [];
/** @type {Component | undefined} */
let component;
/** What the last run left to keep. @type {any} */
let kept;
/** The keys of the session on the line, and of the last one that was greeted. */
let [key, greeted] = ["", ""];
/** The times of the last message, of the last that was heard, and of the one that must be heard before any action. */
let [said, heard, needed] = [0, 0, 0];
let connected = true;
let led = true;
let complaint = "";
/** @type {(() => void)[]} */
const waiting = [];

const notice = el("p", { class: "cutline-notice", role: "status", hidden: "" });
notice.addEventListener("click", () => complain(""));
document.body.append(notice);

const isReady = () => connected && kept?.key === key && heard >= needed;

/** Whether Python leads the visitor to a page, whichever one the address names. */
export const isLed = () => led;

function show() {
  const ready = isReady();
  const restoring = kept || sessionStorage.getItem(STORAGE_KEY) ? "Restoring your work…" : "";
  const away = "Cutline cannot be reached. Keep this tab open, and your work will return when it can.";
  notice.textContent = ready ? [...sending.values(), complaint].join(" ").trim() : connected ? restoring : away;
  notice.hidden = !notice.textContent;
  document.getElementById("root")?.toggleAttribute("inert", !ready);
  document.documentElement.toggleAttribute("data-busy", !ready || heard < said || sending.size + fetching.size > 0);
  if (ready) for (const go of waiting.splice(0)) go();
}

/** @param {string} words */
export function complain(words) {
  complaint = words;
  show();
}

const stamp = () => Math.max(Date.now(), said + 1);

/** Have the page run again. Streamlit sends the line's state with every message, a change of page included. */
function speak(at = stamp()) {
  said = at;
  component?.setStateValue("said", { at, moves });
  show();
  return at;
}

/**
 * @param {Move} move
 * @returns {number} The time that it was sent.
 */
export function sendMove(move) {
  const at = stamp();
  moves = [...moves.filter(({ name, place }) => name !== move.name || place !== move.place), { ...move, at }];
  return speak(at);
}

/**
 * @param {"GET" | "PUT"} method
 * @param {Record<string, string>} about
 * @param {ArrayBuffer | File | string} [body]
 * @param {(share: number) => void} [progress]
 * @returns {Promise<ArrayBuffer>}
 */
function transfer(method, about, body, progress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, new URL("transfer", import.meta.url));
    request.responseType = "arraybuffer";
    for (const [name, value] of Object.entries({ key, ...about })) request.setRequestHeader(`Cutline-${name}`, value);
    request.upload.onprogress = ({ loaded, total }) => progress?.(loaded / total);
    request.onloadend = () =>
      [200, 204].includes(request.status) ? resolve(request.response) : reject(request.status);
    request.send(body);
  });
}

/** Tell a new session what this tab held. A reloaded page has no files, but its old session is still there. */
async function greet() {
  const to = key;
  greeted = to;
  moves = [];
  show();
  try {
    await Promise.all([...files].map(([handle, bytes]) => transfer("PUT", { key: to, handle }, bytes)));
    const was = kept ?? JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    const greeting = { kept: was, loaded: !kept, half_typed: halfTyped() };
    await transfer("PUT", { key: to, role: "greeting" }, JSON.stringify(greeting));
    handedOver();
    needed = speak();
  } catch {
    setTimeout(() => key === to && greet(), 2000);
  }
}

/** Take no action until the session has answered. */
function doubt() {
  needed = stamp();
  if (connected) speak(needed);
  else show();
}

/** The first component of every run. @param {Component} given */
export function line(given) {
  component = given;
  key = given.data.key;
  if (key !== greeted) greet();
}

/** The last component of every run. @param {Component} component */
export function keeper({ data }) {
  if (data.kept.key !== key) return;
  ({ kept, heard, led } = data);
  moves = moves.filter(({ at }) => at > heard);
  forgetGone();
  for (const handle of files.keys()) if (!data.handles.includes(handle) && heard >= said) files.delete(handle);
  for (const handle of data.handles) if (!files.has(handle) && !fetching.has(handle)) fetchBack(handle);
  document.documentElement.dataset.turn = data.turn;
  show();
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(kept));
}

/** After a reload, say, only the session has a file. If this fails, the next run asks again. @param {string} handle */
async function fetchBack(handle) {
  fetching.add(handle);
  const bytes = await transfer("GET", { handle }).catch(() => undefined);
  if (bytes) files.set(handle, bytes);
  fetching.delete(handle);
  show();
}

/** The handles of the downloads that were taken. */
const taken = new Set();

/** @param {Component} component */
export async function download({ data: { handle, name } }) {
  if (taken.has(handle)) return;
  taken.add(handle);
  fetching.add(handle);
  show();
  const bytes = await transfer("GET", { handle }).catch(() => undefined);
  fetching.delete(handle);
  if (bytes) save(name, new Blob([bytes]));
  complain(bytes ? "" : `${name} could not be downloaded. Ask for it again.`);
}

/**
 * @param {File} file
 * @param {string} role
 */
export async function sendFile(file, role) {
  const handle = crypto.getRandomValues(new Uint32Array(3)).join("-");
  lastChosen = Math.max(Date.now(), lastChosen + 1);
  const about = { handle, role, name: encodeURIComponent(file.name), chosen: String(lastChosen) };
  /** @param {number} share */
  const progress = (share) => {
    sending.set(handle, `Uploading ${file.name}: ${Math.floor(100 * share)}%`);
    show();
  };
  complaint = "";
  progress(0);
  try {
    const bytes = await file.arrayBuffer();
    /** @param {File | ArrayBuffer} body A large file goes several times as fast from its disk as from memory. */
    const send = async (body) => {
      if (!isReady()) await new Promise((go) => waiting.push(() => go(undefined)));
      await transfer("PUT", about, body, progress);
    };
    await send(file).catch(() => {
      doubt(); // the session may have gone in the meantime
      return send(bytes);
    });
    files.set(handle, bytes);
    speak();
  } catch {
    complaint = `${file.name} could not be uploaded. Your work is as it was; choose the file again.`;
  }
  sending.delete(handle);
  show();
}

new MutationObserver(([{ target }]) => {
  const was = connected;
  connected = /** @type {HTMLElement} */ (target).dataset.testConnectionState === "CONNECTED";
  if (connected !== was) doubt();
}).observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });

// After a sleep, the connection can look open though the server has long closed it.
let awake = Date.now();
setInterval(() => {
  if (Date.now() - awake > ASLEEP) doubt();
  awake = Date.now();
}, 250);
