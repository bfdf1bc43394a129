// The page's settings, and small helpers for its parts.

export const byId = (id) => document.getElementById(id);
export const config = JSON.parse(byId("config").textContent);

export const copyOf = (template) => byId(template).content.firstElementChild.cloneNode(true);

export function badge(code, look = code, text = config.names[code]) {
  return Object.assign(document.createElement("span"), { className: `badge ${look}`, textContent: text });
}

export function showTally(done) {
  byId("tally").textContent = `${done.toLocaleString("en")} / ${config.total.toLocaleString("en")}`;
  byId("progress").value = config.total ? done / config.total : 0;
  byId("end").classList.toggle("finished", done >= config.total);
}

export function press(action, value) {
  for (const button of document.querySelectorAll(`#dock [data-action="${action}"]`)) {
    button.setAttribute("aria-pressed", (button.dataset.value ?? true) === value);
  }
}

export function resizeText(steps) {
  const size = Math.min(48, Math.max(16, Number(localStorage.getItem("wifaq-text-size") ?? 26) + 2 * steps));
  document.body.style.setProperty("--text-size", `${size}px`);
  if (steps) localStorage.setItem("wifaq-text-size", size);
}
