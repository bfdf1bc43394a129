// Sends a change, and asks first if the server says that it affects labels.

import { call } from "../api.js";

const dialog = document.getElementById("confirmation");
const problem = document.getElementById("problem");
const status = document.getElementById("status");
const words = document.getElementById("cuts").dataset;

/** Resolves to the server's answer, or to null if the change was refused or called off. */
export async function change(url, body, method = "POST") {
  problem.hidden = true;
  status.textContent = words.saving;
  let answer = await call(url, { method, body });
  if (answer.data.affected) {
    status.textContent = "";
    if (!(await confirmed(answer.data))) return null;
    answer = await call(url, { method, body: { ...body, confirm: true } });
  }
  const stored = answer.status === 200;
  status.textContent = stored ? words.saved : "";
  problem.textContent = stored ? "" : (answer.data.detail ?? words.unreachable);
  problem.hidden = stored;
  return stored ? answer.data : null;
}

function confirmed({ detail, affected }) {
  dialog.querySelector("p").textContent = detail;
  dialog.querySelector("ul").replaceChildren(...affected.segments.map(affectedItem));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "go"), { once: true });
  });
}

function affectedItem({ text, work }) {
  const item = dialog.querySelector("template").content.cloneNode(true);
  item.querySelector(".arabic").textContent = text;
  item.querySelector(".hint").append(...work.map((line) => Object.assign(document.createElement("bdi"), { textContent: line })));
  return item;
}
