// The document's segments as rows, with a gap at every place where one can be split.

const WORD = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;
const SPACE = /\s/;
const STOP = /[.،,؛;:!?؟…]/;
const LETTER = /\p{L}/u;

export class Rows {
  constructor(list, template, { segments, discourse, sentence }) {
    this.list = list;
    this.template = template.content.firstElementChild;
    this.proposals = { discourse: new Set(discourse), sentence: new Set(sentence) };
    this.segments = new WeakMap();
    list.append(...segments.map((segment) => this.#row(segment)));
  }

  segmentOf(row) {
    return this.segments.get(row);
  }

  /** The gap at a document offset, or else the nearest row that starts before it. */
  placeAt(offset) {
    const row = [...this.list.children].findLast((row) => this.segmentOf(row).start <= offset);
    return row?.querySelector(`.gap[data-at="${offset - this.segmentOf(row).start}"]`) ?? row ?? this.list.firstElementChild;
  }

  /** Put each new segment that touches this page in its place. */
  replace(retired, segments) {
    const rows = [...this.list.children];
    const [start, end] = [this.segmentOf(rows[0]).start, this.segmentOf(rows.at(-1)).end];
    const gone = new Set(retired);
    const waiting = segments.filter((segment) => segment.start < end && segment.end > start);
    for (const row of rows) {
      const old = this.segmentOf(row);
      while (waiting.length && waiting[0].start < old.end) row.before(this.#row(waiting.shift()));
      if (gone.has(old.id)) row.remove();
    }
  }

  /** How many cuts on this page accepting a proposal would add or take away. */
  differences(unit) {
    const proposed = unit === "sentence" ? '[data-proposed="sentence"]' : '[data-proposed]:not([data-proposed="neither"])';
    const open = "li:not(.left-out)";
    return this.list.querySelectorAll(`${open} .gap${proposed}, ${open} + ${open}:not(${proposed})`).length;
  }

  #proposed(offset) {
    return ["sentence", "discourse"].find((unit) => this.proposals[unit].has(offset));
  }

  #row(segment) {
    const row = this.template.cloneNode(true);
    const letters = [...segment.text]; // offsets count code points
    row.dataset.proposed = this.#proposed(segment.start + letters.findIndex((c) => !SPACE.test(c))) ?? "neither";
    row.classList.toggle("left-out", segment.left_out);
    row.querySelector(".arabic").append(...this.#pieces(letters, segment.start));
    this.segments.set(row, segment);
    return row;
  }

  *#pieces(letters, start) {
    const isWord = (letter) => WORD.test(letter);
    const last = letters.findLastIndex(isWord);
    let done = 0;
    for (let at = letters.findIndex(isWord) + 1; at <= last; at++) {
      const proposed = this.#proposed(start + at);
      const afterSpace = SPACE.test(letters[at - 1]) && !SPACE.test(letters[at]);
      if (!proposed && !afterSpace && !(STOP.test(letters[at - 1]) && LETTER.test(letters[at]))) continue;
      let from = at;
      while (SPACE.test(letters[from - 1])) from--;
      const gap = Object.assign(document.createElement("span"), { className: "gap", textContent: from < at ? " " : "" });
      Object.assign(gap.dataset, { at, action: "split" }, proposed && { proposed });
      yield letters.slice(done, from).join("");
      yield gap;
      done = at;
    }
    yield letters.slice(done).join("");
  }
}
