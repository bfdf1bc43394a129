// What annotating and adjudicating share: a stream of segments whose state is edited, undone and saved.
//
// A mode says how it differs:
//   stateOf(stored)          the part of a segment that is edited and sent
//   extras(item)             what else a save carries
//   expressionsOf(item)      the expressions to show
//   badges(item), isDone(item), noteField, keys, actions, and optionally build(item) and saved(item)

import { marksOf } from "./expressions.js";
import { followKeys } from "./keys.js";
import { Line } from "./line.js";
import { Marker } from "./marker.js";
import { followNote } from "./note.js";
import { Outbox } from "./outbox.js";
import { badge, byId, config, press, resizeText, showTally } from "./page.js";
import { followPointer } from "./pointer.js";
import { showRefusals } from "./refusals.js";
import { Stream } from "./stream.js";

const ANY_TIME = ["step", "undo", "redo", "resize", "open"]; // the actions that need no current segment

export class Bench {
  #done = config.done ?? 0;
  #counted = new Map(); // segment id → whether #done includes it
  #undone = [];
  #made = [];

  constructor(mode) {
    this.mode = mode;
    this.marker = new Marker(this);
    this.outbox = new Outbox((id) => this.#answered(id));
    this.note = followNote(this, mode.noteField);
    this.stream = new Stream({
      added: (item) => this.#added(item),
      removed: (item) => item.lines.forEach((line) => line.erase()),
      moved: (previous) => this.#moved(previous),
    });
  }

  start() {
    const actions = { ...this.#actions(), ...this.mode.actions };
    followKeys((name, ...details) => {
      if (this.current ? this.requireIntact(this.current) : ANY_TIME.includes(name)) actions[name](...details);
    }, this.mode.keys);
    followPointer(this);
    addEventListener("resize", () => this.marker.show());
    addEventListener("copy", (event) => this.#copy(event));
    addEventListener("pagehide", () => this.note.save());
    addEventListener("beforeunload", (event) => {
      this.note.save();
      if (this.outbox.entries.length) event.preventDefault();
    });
    byId("old-browser").hidden = Boolean(CSS.highlights);
    byId("stream").focus();
    resizeText(0);
    showTally(this.#done);
    this.#showStatus();
    this.outbox.send();
    this.stream.fill();
  }

  get current() {
    return this.stream.current;
  }

  expressionsOf(item) {
    return this.mode.expressionsOf(item);
  }

  /** Edit a segment, as one step that can be undone. */
  change(patch, item = this.current) {
    const state = { ...item.state, ...patch };
    if (JSON.stringify(state) !== JSON.stringify(item.state)) {
      this.#made.push({ item, text: item.text, from: item.state, to: state });
      this.#undone = [];
      this.#store(item, state);
    }
    this.#show(item);
  }

  finish(patch) {
    this.change(patch);
    this.stream.step(1);
  }

  requireIntact(item) {
    if (item.line.intact) return true;
    item.line.restore();
    byId("translated").hidden = false;
    this.#show(item);
    return false;
  }

  #actions() {
    const { marker, stream } = this;
    const marking = (action) => (...details) => config.asksExpressions && action(...details);
    return {
      step: (by) => stream.step(by),
      word: marking((by, shift) => marker.moveByWord(by, shift)),
      pen: marking((pen, shift) => (shift && pen.endsWith("evaluative") ? marker.setIntroducer(null) : marker.usePen(pen))),
      trim: marking((edge, shift) => marker.trim(edge, shift)),
      chooseNext: marking(() => marker.chooseNext()),
      remove: marking(() => marker.removeChosen()),
      putDown: () => marker.putDown(),
      note: () => this.note.focus(),
      undo: (_, shift) => this.#travel(!shift),
      redo: () => this.#travel(false),
      open: (id) => byId(id).showModal(),
      resize: (steps) => {
        resizeText(Number(steps));
        stream.go(this.current);
      },
    };
  }

  #travel(back) {
    const step = (back ? this.#made : this.#undone).pop();
    if (!step) return;
    const shown = this.stream.find(step.item.id);
    const item = shown ?? step.item;
    if (item.text !== step.text) return; // corrected since, so the old offsets mean nothing
    (back ? this.#undone : this.#made).push(step);
    this.#store(item, back ? step.from : step.to);
    if (!shown) return;
    this.#show(shown);
    this.stream.go(shown);
  }

  #store(item, state) {
    item.state = state;
    const version = Math.max(item.version, this.outbox.answer(item.id)?.version ?? 0);
    this.outbox.put(item.id, version, { ...state, ...this.mode.extras(item), text: item.text });
    this.#count(item);
    this.#showStatus();
  }

  #added(item) {
    item.lines = [item.line];
    item.state = this.mode.stateOf(item);
    if (!this.#counted.has(item.id)) this.#counted.set(item.id, config.done !== undefined && this.mode.isDone(item));
    this.mode.build?.(item);
    const answer = this.outbox.answer(item.id);
    this.#adopt(item, answer?.version > item.version ? answer : null);
  }

  /** Take what the server has stored, with anything still unsaved laid over it. */
  #adopt(item, stored) {
    if (stored && stored.text !== item.text) {
      item.line.erase();
      item.text = stored.text;
      item.lines[0] = item.line = new Line(item.line.element, item.text);
    }
    if (stored) Object.assign(item, { version: stored.version, state: this.mode.stateOf(stored) });
    const unsaved = this.outbox.latest(item.id)?.body;
    if (unsaved?.text === item.text) item.state = this.mode.stateOf(unsaved);
    this.#count(item);
    this.#show(item);
  }

  #answered(id, stored = this.outbox.latest(id) ? null : this.outbox.answer(id)) {
    const item = this.stream.find(id);
    if (item) this.#adopt(item, stored);
    if (item && stored) this.mode.saved?.(item);
    this.#showStatus();
  }

  #count(item) {
    const done = this.mode.isDone(item);
    if (done === this.#counted.get(item.id)) return;
    this.#counted.set(item.id, done);
    this.#done += done ? 1 : -1;
    showTally(this.#done);
  }

  #moved(previous) {
    this.note.save();
    this.marker.reset();
    if (previous) this.#show(previous);
    byId("dock").disabled = !this.current;
    byId("spoken").textContent = this.current?.text ?? "";
    this.#showTools();
  }

  #show(item) {
    const unsaved = this.outbox.latest(item.id) && badge("unsaved", "warning unsaved");
    item.row.querySelector(".badges").replaceChildren(...[...this.mode.badges(item), unsaved].filter(Boolean));
    if (item === this.current) this.#showTools();
    else item.line.paint(marksOf(this.expressionsOf(item)));
  }

  #showTools() {
    this.marker.show();
    this.note.show();
    press("label", this.current?.state.polarity);
    press("unsure", this.current?.state.unsure);
  }

  #showStatus() {
    const { state } = this.outbox;
    byId("status").dataset.state = state;
    document.body.classList.toggle("struggling", state !== "saved" && state !== "saving");
    showRefusals(this.outbox, (id, stored) => this.#answered(id, stored ?? null));
  }

  /** The text is not selectable in the browser's own way, so copying takes our selection, or the segment. */
  #copy(event) {
    if (!this.current || String(getSelection()) || document.activeElement.matches("input")) return;
    const { line, text } = this.current;
    event.clipboardData.setData("text/plain", this.marker.selection ? line.slice(this.marker.selection) : text);
    event.preventDefault();
  }
}
