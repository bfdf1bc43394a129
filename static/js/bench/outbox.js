// Changes on their way to the server. Each stays in the browser's storage until it is acknowledged.
//
// A save that got no answer may have arrived, so it is never edited: it is sent again as it was, which the server
// takes as a repeat, and a later change to the same segment waits behind it for the version that it returns.

import { call } from "../api.js";
import { config } from "./page.js";

const PREFIX = `wifaq-outbox:${config.user}:${config.project}:${config.saves}:`;
const LONGEST_PAUSE_MS = 5000;

export class Outbox {
  entries = []; // {key, id, version, after, body, sent, refusal}
  trouble = null; // "offline" or "signed-out"
  #saved = new Map();
  #sending = null;
  #wake = () => {};
  #made = 0;

  /** `changed(id)` is told whenever a segment's unsaved state changes. */
  constructor(changed) {
    this.changed = changed;
    // Also those of other tabs, which may have been closed: at worst they are repeats.
    for (const key of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX)).sort()) {
      this.entries.push({ ...JSON.parse(localStorage.getItem(key)), sent: true, refusal: null });
    }
    for (const event of ["online", "focus"]) addEventListener(event, () => this.#wake());
  }

  get state() {
    if (this.entries.some((entry) => entry.refusal)) return "refused";
    return this.entries.length ? (this.trouble ?? "saving") : "saved";
  }

  latest(id) {
    return this.entries.findLast((entry) => entry.id === id);
  }

  /** The server's answer to the last save of a segment from this page. */
  answer(id) {
    return this.#saved.get(id);
  }

  put(id, version, body) {
    let entry = this.latest(id);
    if (!entry || (entry.sent && !entry.refusal)) {
      const key = `${PREFIX}${Date.now()}-${String(this.#made++).padStart(6, "0")}-${Math.random().toString(36).slice(2)}`;
      entry = { key, id, version, after: entry?.key };
      this.entries.push(entry);
    }
    entry.body = body;
    this.#keep(entry);
    this.send();
  }

  /** Resolves when nothing more can be sent. */
  send() {
    this.#sending ??= this.#sendAll();
    return this.#sending;
  }

  retry(entry, version, body) {
    this.#keep(Object.assign(entry, { version, body, refusal: null, sent: false }));
    this.send();
  }

  discard(entry) {
    this.entries.splice(this.entries.indexOf(entry), 1);
    localStorage.removeItem(entry.key);
  }

  #keep(entry) {
    try {
      localStorage.setItem(entry.key, JSON.stringify(entry));
    } catch {
      // The storage is full. The change is still sent, and leaving the page still warns.
    }
  }

  async #sendAll() {
    await null; // the caller paints first, and #sending is set before it can be cleared
    let pause = 500;
    for (let entry; (entry = this.entries.find((waiting) => !waiting.refusal)); ) {
      entry.sent = true;
      const body = { ...entry.body, version: entry.version };
      const answer = await call(`/api/segments/${entry.id}/${config.saves}/`, { method: "PUT", body, user: config.user });
      this.trouble = troubleOf(answer);
      if (!this.trouble) this.#settle(entry, answer);
      this.changed(entry.id);
      pause = this.trouble ? Math.min(2 * pause, LONGEST_PAUSE_MS) : 500;
      if (this.trouble) await new Promise((resolve) => setTimeout((this.#wake = resolve), pause));
    }
    this.#sending = null;
  }

  #settle(entry, { status, data }) {
    const next = this.entries.find((other) => other.after === entry.key);
    if (status === 200) this.#saved.set(entry.id, data);
    if (next) this.#keep(Object.assign(next, { version: status === 200 ? data.version : entry.version, after: undefined }));
    if (status === 200 || next) this.discard(entry);
    else this.#keep(Object.assign(entry, { refusal: data }));
  }
}

function troubleOf({ status, data }) {
  if (status === 401 || data.detail?.startsWith("CSRF")) return "signed-out";
  return status === 0 || status === 429 || status >= 500 ? "offline" : null;
}
