// Sends frames from the camera, one at a time, until the server has kept enough.

import { Camera, CameraError } from "../camera.js";

const PAUSE = 400;
const form = document.querySelector("#recorder");
const picker = form.querySelector("#camera");
const button = form.querySelector("button");
const progress = form.querySelector("progress");
const status = form.querySelector("[role=status]");
const camera = new Camera(document.querySelector("video"), picker);
let recording = null;

async function record() {
  const id = (recording = crypto.randomUUID());
  const body = new FormData(form);
  body.set("recording", id);
  progress.value = 0;
  button.textContent = "Stop";
  try {
    if (!camera.running) await camera.start();
    while (recording === id && progress.value < progress.max) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
      body.set("image", await camera.frame(480), "frame.jpg");
      const response = await fetch(form.action, { method: "POST", body });
      const { kept, advice } = await response.json();
      progress.value += kept;
      status.textContent = advice || "Recording. Move a little, and vary the distance.";
    }
  } finally {
    recording = null;
    button.textContent = "Record";
    button.disabled = false;
    status.textContent = `Pictures added: ${progress.value}`;
  }
}

async function explainingErrors(action) {
  for (const message of form.querySelectorAll("[data-error]")) message.hidden = true;
  try {
    await action();
  } catch (error) {
    if (error instanceof CameraError) form.querySelector(`[data-error=${error.code}]`).hidden = false;
    else status.textContent = "The server did not take the picture. Reload the page and try again.";
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (recording) {
    recording = null;
    button.disabled = true;
  } else {
    explainingErrors(isSecureContext ? record : () => camera.start());
  }
});
picker.addEventListener("change", () => explainingErrors(() => camera.start()));
explainingErrors(() => camera.start());
