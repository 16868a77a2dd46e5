// The run's badges, tabs and controls lie outside what is kept live, so a new state reloads them.

const calls = document.getElementById("calls");
// With ?onward, a finished run leads to its diagnosis. Only the reload may follow that, not a poll.
const address = location.pathname + location.search;
if (location.search === "?onward") history.replaceState(null, "", location.pathname);

function catchUp() {
  if (calls.querySelector("[data-now]").dataset.now === calls.dataset.state) return;
  // A reload would send a refused form again, and an address with a fragment would only scroll.
  location.replace(address);
}

new MutationObserver(catchUp).observe(calls, { childList: true });
catchUp();
