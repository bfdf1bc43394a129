// Expressions as plain values, and the ways in which they are shown.

import { byId, config, copyOf } from "./page.js";

const SIGNS = { "positive-strong": "++", "positive-weak": "+", "negative-weak": "−", "negative-strong": "−−" };
const ARC_HEIGHT = 9;

export const classOf = ({ polarity, intensity }) => (intensity ? `${polarity}-${intensity}` : polarity);
export const sameSpan = (a, b) => Boolean(a && b) && a.start === b.start && a.end === b.end;
export const without = (expressions, span) => expressions.filter((other) => !sameSpan(other, span));

/** The list with this expression in place of any on the same words. */
export function including(expressions, expression) {
  return [...without(expressions, expression), expression].sort((a, b) => a.start - b.start || a.end - b.end);
}

export function marksOf(expressions) {
  return expressions.flatMap((expression) => {
    const { introducer } = expression;
    return [[classOf(expression), expression], ...(introducer ? [[introducer.kind, introducer]] : [])];
  });
}

export function chip(line, expression) {
  const element = copyOf("chip");
  const [introducer, wording, sign] = element.querySelector(".choose").children;
  element.classList.add(classOf(expression));
  element.title = config.names[classOf(expression)];
  wording.textContent = line.slice(expression);
  sign.textContent = SIGNS[classOf(expression)] ?? "";
  if (expression.introducer) {
    introducer.textContent = line.slice(expression.introducer);
    introducer.title = config.names[expression.introducer.kind];
  } else {
    introducer.remove();
  }
  return element;
}

const ties = byId("ties");

/** Draw an arc from each introducer to its expression. */
export function drawTies(line, expressions) {
  const tied = expressions.filter((expression) => expression.introducer);
  if (!tied.length) return ties.remove();
  line.element.closest(".segment").append(ties);
  const origin = ties.getBoundingClientRect();
  const topOf = (span) => {
    const [box = origin] = line.boxes(span);
    return [box.left + box.width / 2 - origin.left, box.top - origin.top + 2];
  };
  const arcs = tied.map((expression) => {
    const [[x1, y1], [x2, y2]] = [topOf(expression.introducer), topOf(expression)];
    return `M${x1} ${y1}C${x1} ${y1 - ARC_HEIGHT} ${x2} ${y2 - ARC_HEIGHT} ${x2} ${y2}m-4 -4l4 4l4 -4`;
  });
  ties.firstElementChild.setAttribute("d", arcs.join(""));
}

/** Find each expression's words again in a corrected text; those that are gone are dropped. */
export function relocated(expressions, before, after) {
  const [old, now] = [[...before], [...after]];
  const moved = (span) => {
    const wording = old.slice(span.start, span.end);
    const starts = [...now.keys()].filter((at) => wording.every((letter, i) => now[at + i] === letter));
    const [start] = starts.sort((a, b) => Math.abs(a - span.start) - Math.abs(b - span.start));
    return start === undefined ? null : { ...span, start, end: start + wording.length };
  };
  const found = expressions.map(moved).filter(Boolean);
  return found.map((expression) => ({ ...expression, introducer: expression.introducer && moved(expression.introducer) }));
}
