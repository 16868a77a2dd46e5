// The run's badges, tabs and controls lie outside what is kept live, so a new state reloads them.

const calls = document.getElementById("calls");
new MutationObserver(() => {
  if (calls.querySelector("[data-now]").dataset.now !== calls.dataset.state) location.replace(location.href);
}).observe(calls, { childList: true });
