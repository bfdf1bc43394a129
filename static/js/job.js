// Follows a running job, and reloads the page when its state changes.

import { call } from "./api.js";

const bar = document.querySelector("progress[data-job]");

async function follow(delay) {
  const { status, data } = await call(bar.dataset.job);
  if (status === 200) bar.value = data.progress;
  if (status >= 400 && status < 500) location.reload();
  else if (status === 200 && data.state !== bar.dataset.state) location.reload();
  else setTimeout(follow, delay, Math.min(delay * 1.3, 1000));
}

if (bar) follow(100);
