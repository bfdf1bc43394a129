// The list of segments: fetched ahead in both directions, and kept short however long the corpus is.

import { call } from "../api.js";
import { Line } from "./line.js";
import { byId, config, copyOf } from "./page.js";

const PAGE = 60;
const ROWS_AT_ONCE = 4;
const LOOK_AHEAD = 40;
const MOST_ROWS = 200;
const NEAR_EDGE_PX = 1200;
const BREATH_MS = 8;
const RETRY_MS = 3000;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Stream {
  items = [];
  current = null; // null at the end of the list
  #more = { ahead: true, behind: config.start > 0 };
  #loading = null;
  #wanted = config.start ?? 0;
  #scroller = byId("stream");

  /** `added(item)` fills in a new row, `removed(item)` lets go of one, and `moved(previous)` follows `current`. */
  constructor(listeners) {
    this.listeners = listeners;
    this.#scroller.addEventListener("scroll", () => this.fill(), { passive: true });
  }

  find(id) {
    return this.items.find((item) => item.id === id);
  }

  /** The current row and those after it. */
  get #rowsLeft() {
    return this.current ? this.items.length - this.items.indexOf(this.current) : 0;
  }

  go(item, { scroll = true } = {}) {
    const previous = this.current;
    previous?.row.classList.remove("current");
    previous?.row.removeAttribute("aria-current");
    item?.row.classList.add("current");
    item?.row.setAttribute("aria-current", "true");
    this.current = item;
    this.listeners.moved(previous);
    if (scroll) this.#reveal();
    this.fill();
  }

  step(by) {
    const at = this.items.length - this.#rowsLeft + by;
    if (at < 0) return;
    if (at >= this.items.length && this.current) this.#wanted = this.current.place + 1;
    this.go(this.items[at] ?? null);
  }

  #reveal() {
    const target = this.current?.row.querySelector(".segment") ?? byId("end");
    const fits = target.offsetHeight < this.#scroller.clientHeight;
    target.scrollIntoView({ block: fits ? "center" : "start" });
  }

  async fill() {
    if (this.#loading) return;
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const nearEnd = this.#rowsLeft < LOOK_AHEAD || scrollHeight - scrollTop - clientHeight < NEAR_EDGE_PX;
    const ahead = this.#more.ahead && nearEnd;
    if (!ahead && !(this.#more.behind && scrollTop < NEAR_EDGE_PX)) return;
    this.#loading = this.#load(ahead);
    await this.#loading;
    this.#loading = null;
    this.fill();
  }

  async #load(ahead) {
    const opening = !ahead && this.current === this.items[0]; // only now is there room to centre it
    const edge = ahead
      ? `start=${this.items.length ? this.items.at(-1).place + 1 : this.#wanted}`
      : `before=${this.items[0]?.place ?? this.#wanted}`;
    const { status, data } = await call(`${config.source}&context=true&limit=${PAGE}&${edge}`, { user: config.user });
    byId("load-failed").hidden = status === 200;
    if (status !== 200) {
      byId("load-failed").textContent = data.detail ?? config.names.unreachable;
      return pause(RETRY_MS);
    }
    const fresh = data.results.filter((item) => !this.find(item.id));
    // A whole page at once would hold up the next key, so rows trickle in for as long as the reader has enough.
    while (ahead && fresh.length > ROWS_AT_ONCE && this.#rowsLeft > LOOK_AHEAD / 2) {
      this.#insert(fresh.splice(0, ROWS_AT_ONCE), ahead);
      await pause(BREATH_MS);
    }
    this.#more[ahead ? "ahead" : "behind"] = data.results.length === PAGE;
    this.#insert(fresh, ahead);
    byId("end").hidden = this.#more.ahead;
    const awaited = !this.current && this.items.find((item) => item.place >= this.#wanted);
    if (awaited) this.go(awaited);
    else if (opening) this.#reveal();
  }

  #insert(fresh, ahead) {
    const anchor = (ahead ? this.items.at(-1) : this.items[0])?.row.querySelector(".segment");
    const top = anchor?.getBoundingClientRect().top;
    const rows = fresh.map((item) => this.#build(item));
    byId("rows")[ahead ? "append" : "prepend"](...rows);
    this.items = ahead ? [...this.items, ...fresh] : [...fresh, ...this.items];
    this.#trim(ahead);
    for (const [at, item] of this.items.entries()) showContext(this.items[at - 1], item, this.items[at + 1]);
    if (anchor) this.#scroller.scrollTop += anchor.getBoundingClientRect().top - top;
  }

  #build(item) {
    item.row = copyOf("row");
    item.row.dataset.id = item.id;
    item.line = new Line(item.row.querySelector(".text"), item.text);
    this.listeners.added(item);
    return item.row;
  }

  /** Drop rows from the far end, but never the current one or its neighbours. */
  #trim(ahead) {
    while (this.items.length > MOST_ROWS) {
      const far = ahead ? this.items.slice(0, LOOK_AHEAD) : this.items.slice(-LOOK_AHEAD - 1);
      if (far.includes(this.current)) return;
      const item = ahead ? this.items.shift() : this.items.pop();
      this.listeners.removed(item);
      item.row.remove();
      this.#more[ahead ? "behind" : "ahead"] = true;
    }
  }
}

/** Show the document's words around a segment, as far as the rows beside it do not show them already. */
function showContext(previous, item, next) {
  const { document: name, start, before, after } = item.context;
  const endOf = (other) => other.context.start + [...other.text].length;
  const follows = previous?.context.document === name && endOf(previous) <= start;
  const gapBefore = follows ? start - endOf(previous) : start;
  const gapAfter = next?.context.document === name ? next.context.start - endOf(item) : Infinity;
  const [leading, trailing] = [[...before], [...after]];
  const show = (selector, text) => {
    const element = item.row.querySelector(selector);
    const holder = element.firstElementChild ?? element;
    element.hidden = !text;
    if (holder.textContent !== text) holder.textContent = text; // or every row would be laid out again
  };
  show(".document", follows ? "" : name);
  const cutBefore = gapBefore > leading.length;
  show(".before", cutBefore ? before.replace(/^\S*/, "…") : leading.slice(leading.length - gapBefore).join("").trim());
  const cutAfter = trailing.length === config.contextCharacters;
  const apart = gapAfter < 0 || gapAfter > config.contextCharacters;
  show(".after", apart ? (cutAfter ? after.replace(/\S*$/, "…") : after).trim() : "");
}
