// Saves that the server refused. Nothing is overwritten or dropped until the person chooses.

import { relocated } from "./expressions.js";
import { badge, byId, copyOf } from "./page.js";

/** `adopt(id, stored)` shows a segment as the server has it, under whatever is still unsaved. */
export function showRefusals(outbox, adopt) {
  const refused = outbox.entries.filter((entry) => entry.refusal);
  const box = byId("refusals");
  if (refused.length || box.firstChild) box.replaceChildren(...refused.map((entry) => notice(entry, outbox, adopt)));
}

function notice(entry, outbox, adopt) {
  const { detail, current, successors } = entry.refusal;
  const element = copyOf("refusal");
  const part = (selector) => element.querySelector(selector);
  part(".arabic").textContent = current?.text ?? entry.body.text;
  part(".detail").textContent = detail;
  for (const [side, state] of [[".mine", entry.body], [".stored", current]]) {
    if (state?.polarity) part(side).append(badge(state.polarity));
    else part(side).remove();
  }
  part(".keep").hidden = Boolean(successors);
  part(".keep").onclick = () => {
    const body = { ...entry.body, text: current?.text ?? entry.body.text };
    if (body.expressions && body.text !== entry.body.text) {
      body.expressions = relocated(body.expressions, entry.body.text, body.text);
    }
    outbox.retry(entry, current?.version ?? entry.version, body);
    adopt(entry.id, current);
  };
  part(".discard").onclick = () => {
    outbox.discard(entry);
    if (current) adopt(entry.id, current);
    else location.reload();
  };
  return element;
}
