// The note box: its text is saved after a pause in typing, and at once on leaving it.

import { byId } from "./page.js";

const PAUSE_MS = 800;

export function followNote(bench, field) {
  const box = byId("note");
  let item = null;
  let timer;

  function save() {
    clearTimeout(timer);
    const edited = item;
    item = null;
    if (edited) bench.change({ [field]: box.value }, edited);
  }

  box.addEventListener("input", () => {
    item = bench.current;
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
  box.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" || key === "Escape") byId("stream").focus();
  });
  box.addEventListener("blur", save);

  return {
    save,
    focus: () => box.focus(),
    show() {
      if (!item) box.value = bench.current?.state[field] ?? "";
    },
  };
}
