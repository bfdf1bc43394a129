// Selecting words in the current segment, and marking them.

import { chip, drawTies, including, marksOf, sameSpan, without } from "./expressions.js";
import { byId, press } from "./page.js";

const INTRODUCER_KINDS = ["evaluative", "non-evaluative"];
export const joined = (a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });

export class Marker {
  pen = null; // an expression's class, or for one gesture an introducer's kind
  selection = null;
  #colour = null; // the pen to go back to after an introducer
  #chosenSpan = null;
  #anchor = null; // indexes of the words between which the keyboard selects
  #focus = null;

  constructor(bench) {
    this.bench = bench;
  }

  get #line() {
    return this.bench.current.line;
  }

  get #expressions() {
    return this.bench.expressionsOf(this.bench.current);
  }

  get #chosen() {
    return this.#expressions.find((expression) => sameSpan(expression, this.#chosenSpan));
  }

  /** Forget what belongs to one segment. The pen stays in the hand. */
  reset() {
    this.selection = this.#chosenSpan = this.#anchor = this.#focus = null;
  }

  show() {
    press("pen", this.pen);
    document.body.classList.toggle("has-pen", Boolean(this.pen));
    if (!this.bench.current) return byId("chips")?.replaceChildren();
    this.#line.paint([...marksOf(this.#expressions), ...(this.selection ? [["selection", this.selection]] : [])]);
    byId("chips")?.replaceChildren(...this.#expressions.map((expression) => this.#chip(expression)));
    drawTies(this.#line, this.#expressions);
  }

  #chip(expression) {
    const element = chip(this.#line, expression);
    element.classList.toggle("chosen", sameSpan(expression, this.#chosenSpan));
    element.querySelector(".choose").onclick = () => this.#choose(expression);
    element.querySelector(".remove").onclick = () => this.#save(without(this.#expressions, expression), null);
    return element;
  }

  select(span) {
    this.selection = span && { start: span.start, end: span.end };
    this.#anchor = this.#focus = null;
    this.show();
  }

  /** A click or a drag has ended. With no pen, a click chooses the expression there, and a second one the word. */
  release({ dragged, before }) {
    if (this.pen) return this.#apply(this.pen);
    const under = this.#expressions.find(({ start, end }) => start < this.selection.end && this.selection.start < end);
    if (!dragged && under && !sameSpan(under, before)) this.#choose(under);
  }

  moveByWord(by, extend) {
    const { words } = this.#line;
    if (!words.length) return;
    const from = this.selection ?? this.#chosenSpan;
    if (this.#focus === null && from) {
      this.#anchor = Math.max(0, words.findIndex((word) => word.end > from.start));
      this.#focus = Math.max(0, words.findLastIndex((word) => word.start < from.end));
    }
    const focus = this.#focus === null ? (by > 0 ? 0 : words.length - 1) : this.#focus + by;
    this.#focus = Math.min(words.length - 1, Math.max(0, focus));
    if (!extend || !this.selection) this.#anchor = this.#focus;
    this.selection = joined(words[this.#anchor], words[this.#focus]);
    byId("spoken").textContent = this.#line.slice(this.selection);
    this.show();
  }

  usePen(pen) {
    if (this.selection) return this.#apply(pen);
    this.pen = this.pen === pen ? null : pen;
    if (!INTRODUCER_KINDS.includes(this.pen)) this.#colour = this.pen;
    this.show();
  }

  putDown() {
    this.pen = this.#colour = null;
    this.select(null);
  }

  #apply(pen) {
    const span = this.selection;
    if (INTRODUCER_KINDS.includes(pen)) {
      this.pen = this.#colour;
      return this.setIntroducer({ ...span, kind: pen });
    }
    const [polarity, intensity] = pen.split("-");
    const introducer = this.#expressions.find((expression) => sameSpan(expression, span))?.introducer ?? null;
    this.#save(including(this.#expressions, { ...span, polarity, intensity, introducer }), span);
  }

  /** For the chosen expression, or else the one that follows. Null removes it. */
  setIntroducer(introducer) {
    const others = without(this.#expressions, introducer);
    const chosen = others.find((other) => other === this.#chosen);
    const target = chosen ?? others.find(({ start }) => introducer && start >= introducer.start) ?? others.at(-1);
    if (target) this.#save(including(this.#expressions, { ...target, introducer }), target);
    else this.show();
  }

  /** Move an edge of the selection, or else of the chosen expression, by one letter. */
  trim(edge, widen) {
    const span = this.selection ?? this.#chosen;
    if (!span) return;
    const forward = (edge === "start") !== widen;
    const letter = this.#line.letters.find((each) => each[forward ? "start" : "end"] === span[edge]);
    const moved = letter && { ...span, [edge]: forward ? letter.end : letter.start };
    if (!moved || moved.start >= moved.end) return;
    if (!sameSpan(span, this.#chosen)) return this.select(moved);
    this.#save(including(without(this.#expressions, span), { ...this.#chosen, ...moved }), moved);
  }

  chooseNext() {
    const all = this.#expressions;
    if (all.length) this.#choose(all[(all.indexOf(this.#chosen) + 1) % all.length]);
  }

  removeChosen() {
    const target = this.#chosen ?? this.#expressions.at(-1);
    if (target) this.#save(without(this.#expressions, target), null);
  }

  #choose(expression) {
    this.#chosenSpan = expression;
    this.select(expression);
  }

  #save(expressions, chosen) {
    this.#chosenSpan = chosen;
    this.selection = null;
    this.bench.change({ expressions });
  }
}
