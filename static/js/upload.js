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

const pathOf = (file) => file.webkitRelativePath || file.name;
const isHidden = (file) => file.webkitRelativePath.includes("/.");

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
zone.addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  // A dropped folder comes as a file that cannot be read, so it goes through the folder chooser.
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) inputs[1].focus();
  else send(event.dataTransfer.files);
});
