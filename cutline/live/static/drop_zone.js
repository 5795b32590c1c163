// A place to drop or choose a file.

import { el } from "./dom.js";
import { showComplaint, uploadFile } from "./tab_session.js";

const BYTES_A_MEGABYTE = 2 ** 20;

/**
 * A labelled zone that uploads any file which is put in it.
 * @param {{label: string, role: string, most: number}} purpose `role` tells Python what the file is. `most` is in MB.
 */
export function dropZone({ label, role, most }) {
  const input = el("input", { type: "file", "aria-label": label });
  const prompt = [el("span", { class: "choose" }, "Choose a file"), el("span", {}, "or drop it here")];
  const zone = el("span", { class: "zone" }, ...prompt, input);
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (!file) return;
    if (file.size <= most * BYTES_A_MEGABYTE) uploadFile(file, role);
    else showComplaint(`${file.name} is over the limit of ${most} MB. Keep only the rows and columns that you need.`);
    input.value = ""; // or the same file could not be chosen again
  });
  input.addEventListener("dragenter", () => zone.classList.add("over"));
  input.addEventListener("dragleave", () => zone.classList.remove("over"));
  input.addEventListener("drop", () => zone.classList.remove("over"));
  return el("label", { class: "upload" }, label, zone);
}
