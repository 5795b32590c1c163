// A place to drop or choose a file.

import { el } from "./dom.js";
import { complain, sendFile } from "./tab.js";

/** @param {{label: string, role: string, most: number}} about `most` is in MB. */
export function dropZone({ label, role, most }) {
  const input = el("input", { type: "file", "aria-label": label });
  const zone = el(
    "span",
    { class: "zone" },
    el("span", { class: "choose" }, "Choose a file"),
    el("span", {}, "or drop it here"),
    input,
  );
  input.addEventListener("change", () => {
    const [file] = input.files ?? [];
    if (!file) return;
    if (file.size <= most * 2 ** 20) sendFile(file, role);
    else complain(`${file.name} is over the limit of ${most} MB. Keep only the rows and columns that you need.`);
    input.value = ""; // or the same file could not be chosen again
  });
  for (const name of ["dragenter", "dragleave", "drop"])
    input.addEventListener(name, () => zone.classList.toggle("over", name === "dragenter"));
  return el("label", { class: "upload" }, label, zone);
}
