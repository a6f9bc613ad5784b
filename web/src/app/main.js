// Puts the page together: its parts, and the events that belong to none of them.

import { install } from "../host/channel.js";
import { listenForSteps } from "../view/controls.js";
import { App } from "./app.js";
import { openFile, openText } from "./open.js";

const PARTS = {
  play: async () => (await import("../parts/play.js")).Play,
  analyse: async () => (await import("../parts/analyse.js")).Analyse,
  review: async () => (await import("../parts/review.js")).Review,
  explore: async () => (await import("../parts/explore.js")).Explore,
  setup: async () => (await import("../parts/setup.js")).Setup,
  puzzles: async () => (await import("../parts/puzzles.js")).Puzzles,
  learn: async () => (await import("../parts/learn.js")).Learn,
  games: async () => (await import("../parts/games.js")).MyGames,
};

const app = new App(PARTS, () => {
  // The rest comes once the first part is on show, so that no part needs a server that may be gone.
  for (const load of Object.values(PARTS)) load().catch(() => {});
  install(() => app.notify("A new version is ready.", { name: "Reload", run: () => location.reload() }));
  app.games.purge().catch((error) => app.complain(error));
});

listenForSteps((step) => {
  if (!app.part?.step) return false;
  // The step waits for any move on its way, so it is taken even if no variation shows yet.
  app.action(() => app.part?.step?.(step))();
  return true;
});

/** @param {Event} event */
const isTyping = ({ target }) =>
  target instanceof Element && Boolean(target.closest("input, textarea, dialog"));

document.addEventListener("keydown", (event) => isTyping(event) || app.part?.onKey?.(event));
document.addEventListener("visibilitychange", () => app.update());
document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text");
  if (text && app.part && !isTyping(event)) app.change(() => openText(app, text));
});
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file || !app.part) return;
  event.preventDefault();
  app.change(() => openFile(app, file));
});
addEventListener("beforeunload", (event) => {
  if (app.games.isWriting || app.database.hasUnkept) event.preventDefault();
});
