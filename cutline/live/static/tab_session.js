// The tab's end of `tab_channel.py`. A session can go while its tab stays, so the tab keeps all that it takes to
// make another: the analysis in its storage, and the files in its memory. It takes no action while it has no session.

import { el } from "./dom.js";
import { saveFile } from "./save_file.js";
import { detachDrafts, forgetGoneDrafts, halfTypedTexts } from "./unsent_input.js";

/** @import {Component} from "./streamlit_components.js" */
/** @typedef {{name: string, id: string, place: number, rule: unknown}} Move */

const STORAGE_KEY = "cutline.session";
const ASLEEP_MS = 90_000; // a hidden tab's timers still run once a minute
const WAKE_CHECK_MS = 250;
const GREET_AGAIN_MS = 2000;
const WAIT_FOR_ROOM_MS = 20_000;
const NO_ROOM = 507; // the status of a file that would pass the server's budget of memory

const session = {
  /** @type {Component | undefined} The line, by which messages go. */
  line: undefined,
  /** The key of the session on the line. */
  key: "",
  /** The key of the last session that was greeted. */
  greetedKey: "",
  /** @type {any} What the last run left for the tab to keep. */
  kept: undefined,
  isConnected: true,
  /** Whether the server had too little memory free, when the tab last tried to restore its work. */
  waitsForRoom: false,
  /** The timer of the next greeting. */
  nextGreeting: 0,
  /** Whether Python leads the visitor to a page, whichever one the address names. */
  isLed: true,
};

/**
 * The times of the last message, of the last that Python has heard, and of the one that it must hear before any action.
 */
const messageTimes = { sent: 0, heard: 0, awaited: 0 };
/** The moves that Python has not yet heard. @type {(Move & {at: number})[]} */
let unheardMoves = [];

/** By handle. Never a Blob, which a browser may page out to disk. @type {Map<string, ArrayBuffer>} */
const files = new Map();
/** The handles of the files on their way down. @type {Set<string>} */
const fetching = new Set();
/** The handles of the downloads that were begun. @type {Set<string>} */
const downloaded = new Set();
/** For each file on its way up, its name and how far it has come. @type {Map<string, string>} */
const uploadNotices = new Map();
let lastFileChosenAt = 0;

let complaint = "";
// In the top layer, a dialog of Streamlit's does not hide it from a screen reader.
const notice = el("p", { class: "cutline-notice", role: "status", hidden: "", "data-react-aria-top-layer": "true" });
/** @type {((value?: unknown) => void)[]} */
const waitingForSession = [];

export const isLedByPython = () => session.isLed;

/** Whether the session on the line holds this tab's work, and is known to be answering. */
function isReady() {
  return session.isConnected && session.kept?.key === session.key && messageTimes.heard >= messageTimes.awaited;
}

function noticeText() {
  if (isReady()) return [...uploadNotices.values(), complaint].join(" ").trim();
  if (!session.isConnected)
    return "Cutline cannot be reached. Keep this tab open, and your work will come back as soon as it can.";
  if (session.waitsForRoom)
    return (
      "Cutline has too little memory free for your files. Keep this tab open, and your work will come back as soon " +
      "as there is room. Or reload, to go on with your analysis and choose its file again."
    );
  const hasWork = session.kept || sessionStorage.getItem(STORAGE_KEY);
  return hasWork ? "Restoring your work…" : "";
}

/** Show the state of the session, and let the page take actions only while it is ready. */
function showState() {
  const ready = isReady();
  const isTransferring = uploadNotices.size > 0 || fetching.size > 0;
  const isUnanswered = messageTimes.heard < messageTimes.sent;
  notice.textContent = noticeText();
  notice.hidden = !notice.textContent;
  document.getElementById("root")?.toggleAttribute("inert", !ready);
  document.documentElement.toggleAttribute("data-unreachable", !session.isConnected);
  document.documentElement.toggleAttribute("data-busy", !ready || isUnanswered || isTransferring);
  if (ready) for (const resume of waitingForSession.splice(0)) resume();
}

/**
 * Say what went wrong, until the notice is clicked.
 * @param {string} text
 */
export function showComplaint(text) {
  complaint = text;
  showState();
}

/** A time for a new message, which is later than the last one's even if the clock has not moved. */
const nextMessageTime = () => Math.max(Date.now(), messageTimes.sent + 1);

/** Have the page run again. Streamlit sends the line's state with every message, a change of page included. */
function sendMessage(time = nextMessageTime()) {
  messageTimes.sent = time;
  session.line?.setStateValue("said", { at: time, moves: unheardMoves });
  showState();
  return time;
}

/**
 * Tell Python of a move, in place of any unheard one of the same score in the same view.
 * @param {Move} move
 * @returns {number} The time that it was sent.
 */
export function sendMove(move) {
  const time = nextMessageTime();
  const others = unheardMoves.filter(({ name, place }) => name !== move.name || place !== move.place);
  unheardMoves = [...others, { ...move, at: time }];
  return sendMessage(time);
}

/** Take no action until the session has answered a new message. */
function checkSession() {
  messageTimes.awaited = nextMessageTime();
  if (session.isConnected) sendMessage(messageTimes.awaited);
  else showState();
}

/**
 * Send or fetch a file by the route of `transfers.py`.
 * @param {"GET" | "PUT"} method
 * @param {Record<string, string>} headers Each goes with the prefix "Cutline-". The key is the session's by default.
 * @param {ArrayBuffer | File | string} [body]
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<ArrayBuffer>}
 */
function transfer(method, headers, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, new URL("transfer", import.meta.url));
    request.responseType = "arraybuffer";
    for (const [name, value] of Object.entries({ key: session.key, ...headers }))
      request.setRequestHeader(`Cutline-${name}`, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onloadend = () => {
      if ([200, 204].includes(request.status)) resolve(request.response);
      else reject(request.status);
    };
    request.send(body);
  });
}

/** Tell a new session what this tab held. A reloaded page has no files, but its old session is still there. */
async function greet() {
  const { key } = session;
  session.greetedKey = key;
  clearTimeout(session.nextGreeting);
  unheardMoves = [];
  showState();
  try {
    for (const [handle, bytes] of [...files]) await transfer("PUT", { key, handle }, bytes);
    const kept = session.kept ?? JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
    const greeting = { kept, loaded: !session.kept, half_typed: halfTypedTexts() };
    await transfer("PUT", { key, role: "greeting" }, JSON.stringify(greeting));
    detachDrafts();
    messageTimes.awaited = sendMessage();
  } catch (status) {
    if (session.key !== key) return;
    if (status === NO_ROOM) turnedAway();
    else greetLater(GREET_AGAIN_MS);
  }
}

/** @param {number} milliseconds */
function greetLater(milliseconds) {
  clearTimeout(session.nextGreeting);
  session.nextGreeting = setTimeout(greet, milliseconds);
}

/** Keep the files, say that the server has no room for them, and try again later. This is also a component. */
export function turnedAway() {
  session.waitsForRoom = true;
  greetLater(WAIT_FOR_ROOM_MS);
  showState();
}

/**
 * The first component of every run, which says what session is on the line.
 * @param {Component} component
 */
export function line(component) {
  session.line = component;
  session.key = component.data.key;
  if (session.key === session.greetedKey) return;
  session.waitsForRoom = false;
  greet();
}

/**
 * The last component of every run, which says what the tab is to keep.
 * @param {Component} component
 */
export function keeper({ data }) {
  if (data.kept.key !== session.key) return;
  session.kept = data.kept;
  session.waitsForRoom = false;
  clearTimeout(session.nextGreeting);
  session.isLed = data.led;
  messageTimes.heard = data.heard;
  unheardMoves = unheardMoves.filter((move) => move.at > messageTimes.heard);
  forgetGoneDrafts();
  keepFiles(data.handles);
  document.documentElement.dataset.turn = data.turn;
  showState();
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(session.kept));
}

/**
 * Hold just the files that the session uses. One that Python may not have heard of yet stays.
 * @param {string[]} handles
 */
function keepFiles(handles) {
  if (messageTimes.heard >= messageTimes.sent) {
    for (const handle of files.keys()) if (!handles.includes(handle)) files.delete(handle);
  }
  for (const handle of handles) if (!files.has(handle) && !fetching.has(handle)) fetchBack(handle);
}

/**
 * A file's bytes from the session; undefined if that fails.
 * @param {string} handle
 */
async function fetchFile(handle) {
  fetching.add(handle);
  showState();
  const bytes = await transfer("GET", { handle }).catch(() => undefined);
  fetching.delete(handle);
  return bytes;
}

/**
 * Get a file that only the session has, as after a reload. If this fails, the next run asks again.
 * @param {string} handle
 */
async function fetchBack(handle) {
  const bytes = await fetchFile(handle);
  if (bytes) files.set(handle, bytes);
  showState();
}

/**
 * The component that saves a download, once.
 * @param {Component} component
 */
export async function download({ data: { handle, name } }) {
  if (downloaded.has(handle)) return;
  downloaded.add(handle);
  const bytes = await fetchFile(handle);
  if (bytes) saveFile(name, new Blob([bytes]));
  showComplaint(bytes ? "" : `${name} could not be downloaded. Ask for it again.`);
}

/**
 * Send a file to the session, and keep its bytes for any later one.
 * @param {File} file
 * @param {string} role
 */
export async function uploadFile(file, role) {
  const handle = crypto.getRandomValues(new Uint32Array(3)).join("-");
  lastFileChosenAt = Math.max(Date.now(), lastFileChosenAt + 1);
  const headers = { handle, role, name: encodeURIComponent(file.name), chosen: String(lastFileChosenAt) };
  /** @param {number} share */
  function showProgress(share) {
    uploadNotices.set(handle, `Uploading ${file.name}: ${Math.floor(100 * share)}%`);
    showState();
  }
  /** @param {File | ArrayBuffer} body */
  async function send(body) {
    if (!isReady()) await new Promise((resume) => waitingForSession.push(resume));
    await transfer("PUT", headers, body, showProgress);
  }

  complaint = "";
  showProgress(0);
  try {
    const bytes = await file.arrayBuffer();
    // A large file goes several times as fast from its disk as from memory.
    await send(file).catch((status) => {
      if (status === NO_ROOM) throw status;
      checkSession(); // it may have gone in the meantime
      return send(bytes);
    });
    files.set(handle, bytes);
    sendMessage();
  } catch (status) {
    complaint =
      status === NO_ROOM
        ? `Cutline has too little memory free for ${file.name}. Your work is as it was. Try again when other tabs or ` +
          "visitors have finished, or keep only the rows and columns that you need."
        : `${file.name} could not be uploaded. Your work is as it was; choose the file again.`;
  }
  uploadNotices.delete(handle);
  showState();
}

/** Check the session whenever Streamlit's page says that its connection has gone or come back. */
function watchConnection() {
  const observer = new MutationObserver(([{ target }]) => {
    const isConnected = /** @type {HTMLElement} */ (target).dataset.testConnectionState === "CONNECTED";
    if (isConnected === session.isConnected) return;
    session.isConnected = isConnected;
    checkSession();
  });
  observer.observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });
}

/** Check the session after a sleep, when the connection can look open though the server has long closed it. */
function watchForSleep() {
  let lastAwake = Date.now();
  setInterval(() => {
    if (Date.now() - lastAwake > ASLEEP_MS) checkSession();
    lastAwake = Date.now();
  }, WAKE_CHECK_MS);
}

notice.addEventListener("click", () => showComplaint(""));
document.body.append(notice);
watchConnection();
watchForSleep();
