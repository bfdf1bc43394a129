// Sends files as soon as they are chosen or dropped, with their folders, unless they are too large to be taken.

const form = document.getElementById("upload");
const zone = form.querySelector(".drop-zone");
const inputs = [...form.querySelectorAll("input[type=file]")];
const MEGABYTE = 2 ** 20;

function withinLimits(files) {
  const { fileMb, totalMb, files: most } = form.dataset;
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return files.length <= most && total <= totalMb * MEGABYTE && files.every((file) => file.size <= fileMb * MEGABYTE);
}

const droppedPaths = new WeakMap();
const pathOf = (file) => droppedPaths.get(file) || file.webkitRelativePath || file.name;
const isHidden = (file) => pathOf(file).includes("/.");

async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    droppedPaths.set(file, entry.fullPath.slice(1));
    return [file];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return files;
    for (const inner of some) files.push(...(await filesIn(inner)));
  }
}

function send(chosen) {
  const files = [...chosen].filter((file) => !isHidden(file));
  files.sort((a, b) => pathOf(a).localeCompare(pathOf(b), "en", { numeric: true }));
  const allowed = withinLimits(files);
  form.querySelector("[data-too-large]").hidden = allowed;
  for (const input of inputs) input.value = "";
  if (!allowed || !files.length) return;
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  inputs[0].files = transfer.files;
  form.elements.paths.value = files.map(pathOf).join("\n");
  zone.querySelector("progress").hidden = false;
  form.requestSubmit();
}

form.addEventListener("change", ({ target }) => send(target.files));
zone.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
zone.addEventListener("dragleave", () => zone.classList.remove("over"));
zone.addEventListener("drop", async (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  send((await Promise.all(entries.map(filesIn))).flat());
});
