// Puts the caret where the review's cursor was. The address gives that place as code points of the stored text.

const box = document.querySelector("textarea");
const stored = JSON.parse(document.getElementById("stored-text").textContent);
const before = [...stored].slice(0, Number(location.hash.slice(1)) || 0).join("");
const caret = before.replaceAll("\r\n", "\n").length;

box.setSelectionRange(caret, caret);
box.focus();
