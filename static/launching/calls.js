// The run's badges, tabs and controls lie outside what is kept live, so a new state reloads them.

const calls = document.getElementById("calls");

function catchUp() {
  if (calls.querySelector("[data-now]").dataset.now === calls.dataset.state) return;
  // A reload would send a refused form again, and an address with a fragment would only scroll.
  location.replace(location.pathname + location.search);
}

new MutationObserver(catchUp).observe(calls, { childList: true });
catchUp();
