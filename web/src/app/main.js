// Puts the page together: the modes, the bar at the top, and the game to begin with.

import { byId, replace } from "../view/dom.js";
import { Analyse } from "./analyse.js";
import { App } from "./app.js";
import { Opener, share } from "./exchange.js";
import { Lost } from "./library.js";
import { MoveList } from "./moves.js";
import { causeOf, notify } from "./notice.js";
import { Play } from "./play.js";
import { Review } from "./review.js";
import { Setup } from "./setup.js";
import { FRESH, load, setAside } from "./storage.js";

const app = new App(() => {
  app.change(loadSaved);
  app.change(followAddress);
});
app.modes = {
  analyse: new Analyse(app),
  play: new Play(app),
  review: new Review(app),
  setup: new Setup(app),
};
const moves = new MoveList(app);
app.views = [drawFrame, () => moves.draw()];
new Opener(app);

/** @param {string} id */
const select = (id) => /** @type {HTMLSelectElement} */ (byId(id));
const tabs = [...byId("tabs").querySelectorAll("button")];

async function loadSaved() {
  try {
    await app.restore(load());
  } catch (error) {
    if (error instanceof Lost) throw error;
    setAside();
    notify(`The saved game could not be opened: ${causeOf(error)}.`);
    await app.restore(FRESH);
  }
}

/** Opens the game that the address holds. The address then forgets it, so a reload keeps later moves. */
async function followAddress() {
  const { href, hash } = location;
  if (hash) history.replaceState(null, "", location.pathname);
  if (!hash.startsWith("#v=")) return;
  const found = await app.library.ask("read", { ...app.subject(), text: href });
  if ("titles" in found) return;
  app.replaceGame(found);
  app.mode = "analyse";
}

function drawFrame() {
  document.documentElement.dataset.theme = app.settings.theme;
  document.body.dataset.mode = app.mode;
  for (const tab of tabs) tab.ariaPressed = String(tab.value === app.mode);
  for (const name of Object.keys(app.modes)) byId(name).hidden = name !== app.mode;
  select("rules").value = app.rules;
  select("notation").value = app.settings.notation;
  select("help-notation").value = app.settings.notation;
  select("theme").value = app.settings.theme;
  const { status } = app;
  if (byId("status").textContent !== status) replace(byId("status"), status);
  byId("welcome").hidden = app.mode !== "analyse" || app.root.children.length > 0;
  const [x, o] = app.players;
  replace(byId("players"), x || o ? `${x ?? "?"} (X) against ${o ?? "?"} (O)` : "Moves");
}

/** @param {string} rules The game stays if its board does. */
async function changeRules(rules) {
  if (rules !== "classic" && app.rules !== "classic") return app.restore({ ...app.snapshot(), rules });
  await app.newGame(rules);
  if (app.mode === "setup") app.mode = "analyse";
}

for (const tab of tabs) {
  tab.onclick = () =>
    app.change(() => {
      app.mode = tab.value;
    });
}
select("rules").onchange = () => {
  const rules = select("rules").value;
  app.change(() => changeRules(rules));
};
select("help-notation").append(...[...select("notation").options].map((option) => option.cloneNode(true)));
for (const [id, name] of [
  ["notation", "notation"],
  ["help-notation", "notation"],
  ["theme", "theme"],
]) {
  select(id).onchange = () => {
    const settings = { ...app.settings, [name]: select(id).value };
    if (name === "theme") app.settings = settings;
    app.change(() => name === "theme" || app.restore({ ...app.snapshot(), settings }));
  };
}
byId("new").onclick = () => app.change(() => app.newGame(app.rules));
byId("share").onclick = () => app.change(() => share(app));
byId("help").onclick = () => /** @type {HTMLDialogElement} */ (byId("help-dialog")).showModal();
// A button that goes away when a key presses it hands the focus to the board.
document.addEventListener("click", (event) => {
  if (event.detail > 0 || !event.isTrusted) return;
  app.afterChanges(() => {
    const focused = document.activeElement;
    if (focused === document.body || !focused?.checkVisibility()) app.board.focus();
  });
});
byId("welcome-help").onclick = () => byId("help").click();
byId("welcome-play").onclick = () => tabs.find((tab) => tab.value === "play")?.click();
addEventListener("hashchange", () => app.change(followAddress));
