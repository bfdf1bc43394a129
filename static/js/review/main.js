// The review of a document's cuts: what each click and key does.

import { change } from "./changes.js";
import { Cursor } from "./cursor.js";
import { Rows } from "./rows.js";

const byId = (id) => document.getElementById(id);
const list = byId("cuts");
const state = JSON.parse(byId("review-state").textContent);
const rows = new Rows(list, byId("row"), state);
const cursor = new Cursor(list);
const pageStart = Number(byId("correct").dataset.start);

const current = () => rows.segmentOf(cursor.row);
const cursorOffset = () => current().start + Number(cursor.gap?.dataset.at ?? 0);
const segmentUrl = ({ id }, route) => list.dataset.segmentUrl.replace("0/split", `${id}/${route}`);

function countDifferences() {
  for (const unit of ["discourse", "sentence"]) byId(`${unit}-differences`).textContent = rows.differences(unit);
}

/** The cursor stays at its place in the text, so the opposite key undoes a split or a merge. */
function show(retired, segments) {
  const offset = cursorOffset();
  rows.replace(retired, segments);
  cursor.moveTo(rows.placeAt(offset), { scroll: false });
  countDifferences();
}

async function recut(url, body) {
  const answer = await change(url, { ...body, revision: state.revision });
  if (answer) show(answer.retired, answer.segments);
  return Boolean(answer);
}

const accept = (unit, segment) => recut(list.dataset.proposalUrl, { unit, segment });

// Each returns false if it failed, so that keys typed ahead are not applied to something else.
const actions = {
  up: () => cursor.moveTo(cursor.row.previousElementSibling ?? cursor.row),
  down: () => cursor.moveTo(cursor.row.nextElementSibling),
  forward: () => cursor.stepWord(1),
  back: () => cursor.stepWord(-1),
  nextDifference: () => cursor.nextDifference(),
  split() {
    if (cursor.gap) return recut(segmentUrl(current(), "split"), { at: Number(cursor.gap.dataset.at) });
  },
  merge() {
    const above = cursor.row.previousElementSibling;
    if (!above) return;
    cursor.moveTo(cursor.row, { scroll: false });
    return recut(segmentUrl(rows.segmentOf(above), "merge"), { next: current().id });
  },
  async leaveOut() {
    const answer = await change(segmentUrl(current(), "left-out"), { left_out: !current().left_out }, "PUT");
    if (answer) show([current().id], answer.segments);
    return Boolean(answer);
  },
  acceptDiscourse: () => accept("discourse", current().id),
  acceptSentence: () => accept("sentence", current().id),
  acceptAllDiscourse: () => accept("discourse"),
  acceptAllSentences: () => accept("sentence"),
  correct: () => location.assign(`${byId("correct").href}#${cursorOffset() - pageStart}`),
  reviewed: () => byId("reviewed").click(),
  keys: () => byId("keys").showModal(),
};

// By the key's place, not its letter, so that every layout works. The text runs right to left in both interfaces.
const KEYS = {
  ArrowUp: "up", ArrowDown: "down", ArrowLeft: "forward", ArrowRight: "back",
  Enter: "split", NumpadEnter: "split", Backspace: "merge", KeyM: "merge", KeyX: "leaveOut", KeyN: "nextDifference",
  KeyD: "acceptDiscourse", KeyS: "acceptSentence", KeyE: "correct", KeyR: "reviewed", Slash: "keys",
};
const SHIFTED_KEYS = { KeyD: "acceptAllDiscourse", KeyS: "acceptAllSentences", Slash: "keys" };
const REPEATING = ["up", "down", "forward", "back", "nextDifference"];

const waiting = [];

async function perform(step) {
  if (waiting.push(step) > 1) return;
  while (waiting.length) {
    if ((await waiting[0]()) === false) waiting.length = 0;
    waiting.shift();
  }
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const action = (event.shiftKey ? SHIFTED_KEYS : KEYS)[event.code];
  if (!action || (action === "split" && event.target.closest("a, button"))) return;
  event.preventDefault();
  list.focus({ preventScroll: true });
  if (cursor.place && (!event.repeat || REPEATING.includes(action))) perform(actions[action]);
});

document.addEventListener("click", (event) => {
  const action = event.target.closest("[data-action]")?.dataset.action;
  const place = event.target.closest("#cuts .gap, #cuts li");
  if (!cursor.place || !(action || place)) return;
  event.preventDefault();
  list.focus({ preventScroll: true });
  if (event.detail > 1 && action !== "nextDifference") return; // the rows have moved under a double click
  perform(() => {
    if (place && !place.isConnected) return false;
    cursor.moveTo(place, { scroll: false });
    return actions[action]?.();
  });
});

countDifferences();
if (location.hash) cursor.moveTo(rows.placeAt(pageStart + Number(location.hash.slice(1)))); // back from a correction
