// One key press gives one answer, and only for a picture that is on the screen.

const picture = document.querySelector("img.picture");
let answered = false;

addEventListener("pageshow", () => (answered = false));
addEventListener("submit", () => (answered = true));
addEventListener("keydown", (event) => {
  if (answered || !picture?.complete) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.closest("input, select, textarea")) return;
  const key = CSS.escape(event.key.toLowerCase());
  document.querySelector(`.answers [aria-keyshortcuts="${key}"]`)?.click();
});
