// A seeded random walk over every control. STEPS and SEED make it longer, or another one.

import assert from "node:assert/strict";
import { sample } from "./hosts.js";
import { onHost } from "./tab.js";

const STEPS = Number(process.env.STEPS ?? 150);
const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "End", "Home", " ", "Escape", "Control+z", "Control+y"];
const TEXTS = [
  "e5 d6 (f4) b8",
  '[Rules "classic"] b2 a2 a1 c3 c1 b1 a3 1-0',
  "1. e5 d6 0-1",
  "nonsense",
  sample("v2-backup.jsonl"),
];

/** Uses a few controls one straight after another, and names them. It runs in the page. */
function useControls(draws) {
  const scope = document.querySelector("dialog[open]") ?? document;
  return draws.map(([kind, which, value]) => {
    const groups = [
      ".cell.open",
      ".cell.open",
      ".cell",
      ".bar button",
      ".bar button",
      "header button",
      "button",
      "button",
      "button",
      "select, textarea, input:not([type=file])",
    ];
    const usable = (selector) =>
      [...scope.querySelectorAll(selector)].filter((own) => !own.disabled && own.getClientRects().length);
    const group = usable(groups[Math.floor(kind * groups.length)]);
    const controls = group.length ? group : usable("button");
    const control = controls[Math.floor(which * controls.length)];
    if (!control) return "";
    if (control.matches("select")) control.selectedIndex = Math.floor(value * control.options.length);
    else if (control.matches("textarea, input:not([type=checkbox])"))
      control.value = value < 0.5 ? "" : "<i>e5</i> }";
    else control.click();
    if (!control.matches("button, .cell, [type=checkbox]")) {
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
    return control.matches(".cell")
      ? "a square"
      : (control.getAttribute("aria-label") ?? control.textContent);
  });
}

/** What must never change once a game is finished. */
const essenceOf = ({ contest, data }) => [
  contest,
  data.rules,
  data.fen,
  data.result,
  data.reason,
  data.moves.slice(0, data.plies),
];

onHost("native", (withTab) => {
  withTab(
    "a random walk loses no game, changes no result and throws no error",
    async (first, { another }) => {
      let seed = Number(process.env.SEED ?? 1);
      const random = () => {
        seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
        return seed / 2 ** 32;
      };
      const pick = (items) => items[Math.floor(random() * items.length)];
      await first.select("Rules", "classic");
      const tabs = [first, await another()];
      const known = new Map();
      const trail = [];
      let tab = first;
      let deleted = [];
      for (let step = 0; step < STEPS; step++) {
        const draw = random();
        if (draw < 0.06) tab = pick(tabs);
        else if (draw < 0.09) await tab.reload();
        else if (draw < 0.12) await tab.paste(pick(TEXTS));
        else if (draw < 0.15)
          await tab.page.evaluate(
            (by) => navigation[by < 0 ? "canGoBack" : "canGoForward"] && history.go(by),
            pick([-1, -1, 1]),
          );
        else if (draw < 0.23) await tab.keys(pick(KEYS));
        else {
          const draws = Array.from({ length: pick([1, 1, 2, 3]) }, () => [random(), random(), random()]);
          trail.push(...(await tab.page.evaluate(useControls, draws)));
        }
        await tab.settled();

        const context = `step ${step}, after ${trail.slice(-8).join(", ")}`;
        const games = new Map((await tab.stored()).map((game) => [game.id, game]));
        for (const [id, game] of known) {
          if (!games.has(id) && deleted.includes(id) && trail.includes("Erase for good")) known.delete(id);
          else assert.ok(games.has(id), `${id} is lost at ${context}`);
          if (game.isFinished && games.has(id))
            assert.deepEqual(essenceOf(games.get(id)), essenceOf(game), context);
        }
        for (const [id, game] of games) known.set(id, game);
        deleted = (await tab.stored("entries")).filter((entry) => entry.deleted).map(({ id }) => id);
        const { notice, hasMoves, id } = await tab.page.evaluate(() => ({
          notice: document.getElementById("notice").textContent,
          hasMoves: Boolean(document.querySelector('[data-busy="false"] #moves button')),
          id: location.hash.split("/")[1],
        }));
        assert.ok(!hasMoves || id, `the game on show is not kept at ${context}`);
        assert.doesNotMatch(notice, /did not work/, context);
        assert.deepEqual(tab.faults, [], context);
      }
      assert.ok([...known.values()].some(({ isFinished }) => isFinished) && new Set(trail).size > 25);
    },
  );
});
