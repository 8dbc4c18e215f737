// The capture page: joins the camera, the browser's key and a challenge to what the user sees.

import { Camera } from "./camera.js";
import { Challenge, Refusal } from "./challenge.js";
import { createKey, loadKey, saveKey } from "./device-key.js";

const form = document.querySelector("#capture");
const prompt = form.querySelector(".prompt");
const picker = form.querySelector("#camera");
const start = form.querySelector("[data-again]");
const camera = new Camera(form.querySelector("video"), picker);

let stopper = new AbortController();
let running = Promise.resolve();
let challenge;

function show({ guidance = "", message = "", progress = 0 }) {
  form.dataset.guidance = guidance;
  form.style.setProperty("--progress", progress);
  form.querySelector("progress").value = progress;
  // Rewriting the same words would make a screen reader say them for every frame.
  if (prompt.textContent !== message) prompt.textContent = message;
}

function enter(state, error) {
  form.dataset.state = state;
  const problems = [...form.querySelectorAll("[data-error]")];
  const named = (code) => problems.find((problem) => problem.dataset.error === code);
  const shown = error && (named(error.code) ?? named("network"));
  if (error instanceof Refusal) shown.textContent = error.message;
  for (const problem of problems) problem.hidden = problem !== shown;
}

function fail(code) {
  throw Object.assign(new Error(code), { code });
}

async function attempt(signal) {
  const fields = new FormData(form);
  const { device } = form.dataset;
  await camera.start();
  const key = device && ((await loadKey(device).catch(() => null)) ?? fail("no_key"));
  const offered = fields.has("remember") && (await createKey().catch(() => fail("no_storage")));
  if (offered) fields.set("public_key", offered.publicKey);

  challenge = new Challenge(fields, key);
  const answer = await challenge.play(camera, show, signal);
  // The user is in by now. A key that can't be saved only means the password next time.
  if (offered) await saveKey(answer.device, offered.privateKey).catch(() => {});
  return answer.next;
}

async function run(signal) {
  enter("running");
  show({ message: prompt.dataset.starting });
  prompt.focus();
  try {
    const next = await attempt(signal);
    enter("passed");
    show({ message: prompt.dataset.passed, progress: 1 });
    location.replace(next);
  } catch (error) {
    if (error.location) return location.replace(error.location);
    await challenge?.abandon();
    show({});
    if (signal.aborted) enter("idle");
    else enter("failed", error);
    start.textContent = start.dataset.again;
    start.focus();
  } finally {
    challenge = undefined;
    camera.stop();
  }
}

/** Runs never overlap: one that is being stopped must finish with the camera first. */
function restart() {
  stopper.abort();
  const { signal } = (stopper = new AbortController());
  running = running.then(() => signal.aborted || run(signal));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  restart();
});
picker.addEventListener("change", () => form.requestSubmit());
form.querySelector(".stop").addEventListener("click", () => stopper.abort());
addEventListener("pagehide", () => challenge?.abandon());
if ("autostart" in form.dataset) restart();
