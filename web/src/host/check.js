// Says what would work, where the page cannot. It is no module, since those may be what fails.

/** @param {string} words */
function giveUp(words) {
  const starting = document.getElementById("starting");
  if (starting) starting.textContent = words;
}

/** What the page needs came to Safari last, and with these two. */
const isRecent = "DecompressionStream" in window && "WebAssembly" in window;

if (location.protocol === "file:") {
  giveUp(
    "This page must come from a web server. Run “ninefold board”, or “python3 -m http.server” in the site's folder.",
  );
} else if (!isRecent) {
  giveUp("This page needs WebAssembly and a recent browser: Safari 16.4, Firefox 114, Chrome 111, or later.");
} else {
  const onError = (/** @type {Event} */ event) => {
    if (event.target instanceof HTMLScriptElement)
      giveUp("The page did not arrive whole. Check the connection, and reload it.");
  };
  addEventListener("error", onError, true);
}
