// The workbench: one annotator's own labels.

import { Bench } from "./bench.js";
import { badge, config } from "./page.js";

const IDLE_SECONDS = 30; // a longer pause counts as this long

const isDone = ({ state }) => (config.asksLabels ? state.polarity : state.expressions) !== null;
const suggestionFor = (item) => (isDone(item) ? null : item.suggestion);
const expressionsOf = (item) => item.state.expressions ?? [];
// Finishing a segment also says that its expressions are complete, even if there are none.
const marked = (expressions) => (config.asksExpressions ? { expressions } : {});

const bench = new Bench({
  noteField: "note",
  keys: { KeyU: ["unsure"], KeyA: ["accept"] },
  isDone,
  expressionsOf,
  stateOf: (stored) => ({
    polarity: stored.polarity,
    expressions: stored.marked === false ? null : stored.expressions,
    unsure: stored.unsure,
    note: stored.note,
  }),
  extras: (item) => ({ seconds: item.seconds, suggested: Boolean(item.suggestionShown) }),

  badges(item) {
    const { polarity, unsure, note } = item.state;
    const suggestion = suggestionFor(item);
    const suggested = suggestion?.polarity;
    item.suggestionShown ||= Boolean(suggestion);
    const matches = (suggestion?.expressions ?? []).map((match) => [`suggested-${match.polarity}`, match]);
    item.line.paint(matches, "suggestion");
    return [
      polarity ? badge(polarity) : isDone(item) && badge("done"),
      suggested && badge(suggested, `suggested ${suggested}`, `${config.names.suggested} ${config.names[suggested]}`),
      unsure && badge("unsure", "warning"),
      note && badge("note"),
    ];
  },

  actions: {
    label: (polarity) => config.asksLabels && bench.finish({ polarity, ...marked(expressionsOf(bench.current)) }),
    confirm: () => bench.finish(config.asksLabels ? {} : marked(expressionsOf(bench.current))),
    clear: () => bench.change(config.asksLabels ? { polarity: null } : { expressions: null }),
    unsure: () => bench.change({ unsure: !bench.current.state.unsure }),
    accept() {
      const suggestion = suggestionFor(bench.current);
      if (!suggestion || (config.asksLabels && !suggestion.polarity)) return;
      const label = config.asksLabels ? { polarity: suggestion.polarity } : {};
      bench.finish({ ...label, ...marked(bench.current.state.expressions ?? suggestion.expressions ?? []) });
    },
  },
});

let lastActive = performance.now();
function countActiveTime() {
  const now = performance.now();
  if (bench.current) bench.current.seconds += Math.min((now - lastActive) / 1000, IDLE_SECONDS);
  lastActive = now;
}
for (const event of ["keydown", "pointerdown", "pointerup"]) addEventListener(event, countActiveTime, { capture: true });
addEventListener("focus", () => (lastActive = performance.now()));

bench.start();
