// Keeps a run's progress current, and shows the result once there is one.

const panel = document.querySelector("#progress");

async function refresh() {
  const response = await fetch(panel.dataset.source).catch(() => null);
  if (response?.status === 204 || response?.redirected) return location.reload();
  if (response?.ok) panel.innerHTML = await response.text();
  setTimeout(refresh, 2000);
}

refresh();
