// Times the page on both hosts, inside the page. Give it release builds: see NINEFOLD and NINEFOLD_SITE.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hostsOf, launch, ninefold } from "../test/hosts.js";
import { Tab } from "../test/tab.js";

const GAMES = 5000;

/** In the page: the milliseconds from using a control until the document matches `done`, and has been laid out. */
function timeUntil(control, [done, text]) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(done)) return;
      observer.disconnect();
      document.body.getBoundingClientRect();
      resolve(performance.now() - start);
    });
    observer.observe(document.body, {
      attributes: true,
      characterData: true,
      childList: true,
      subtree: true,
    });
    const start = performance.now();
    if (text === undefined) control.click();
    else Object.assign(control, { value: text }).dispatchEvent(new Event("input"));
  });
}

function print(name, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(0);
  console.log(`${name}: median ${at(0.5)} ms, 95% within ${at(0.95)}, longest ${at(1)}, of ${times.length}`);
}

/** A match file of whole games. */
function manyGames() {
  const folder = mkdtempSync(path.join(tmpdir(), "ninefold-"));
  const file = path.join(folder, "games.jsonl");
  const players = ["Ann", "Bo"].flatMap((name) => ["--engine", "builtin=random", `name=${name}`]);
  ninefold("match", ...players, "--games", `${GAMES}`, "--openings", "none", "--seed", "1", "--out", file);
  const games = readFileSync(file);
  rmSync(folder, { recursive: true });
  return games;
}

async function evaluations(tab) {
  const times = [];
  await tab.press("Analyse");
  for (let move = 0; move < 40; move++) {
    if (move % 20 === 0) await tab.press("New");
    await sleep(200);
    const open = await tab.page.locator(".cell.open").all();
    const cell = open[(7 * move) % open.length];
    const name = await cell.getAttribute("data-square");
    times.push(await cell.evaluate(timeUntil, [`.board:has(.last[data-square="${name}"]) .note`]));
  }
  print("a click to new evaluations", times);
}

async function list(tab) {
  const [cold, searches] = [[], []];
  for (let visit = 0; visit < 7; visit++) {
    await tab.press("Play");
    await tab.reload();
    await sleep(1000);
    cold.push(await tab.button("Games").evaluate(timeUntil, ["#games li"]));
    for (const text of ["a", "ann against", "bo drawn", "nobody"])
      searches.push(await tab.page.locator("#search").evaluate(timeUntil, ["#count", text]));
  }
  print("opening the list", cold);
  print("a search", searches);
}

/** One move in each of 100 puzzles, from the easiest to the hardest, right and wrong by turns. */
async function puzzles(tab) {
  const times = [];
  const { puzzles } = await tab.page.evaluate(async () => {
    const { Session } = await import(
      document.querySelector('[src$="channel.js"]').src.replace("channel", "library")
    );
    const ask = (done) => {
      const session = new Session("engine", () => "names", {
        onState: () => done(session.ask("puzzles", {})),
        onLoading() {},
      });
    };
    return new Promise(ask);
  });
  puzzles.sort((a, b) => a.rating - b.rating);
  for (let n = 0; n < 100; n++) {
    const { id, answer } = puzzles[Math.round((n * (puzzles.length - 1)) / 99)];
    await tab.page.evaluate((id) => location.assign(`#puzzles/${id}`), id);
    await tab.shows("#status", "to move and");
    const right = `[data-square="${"abcdefghi"[answer % 9]}${1 + Math.floor(answer / 9)}"]`;
    const cell = tab.page.locator(n % 2 ? right : `.cell.open:not(${right})`).first();
    times.push(await cell.evaluate(timeUntil, ["#status :is(.good, .mistake)"]));
  }
  print("the reply in a puzzle", times);
}

const browser = await launch();
const games = manyGames();
for (const start of hostsOf("native,site")) {
  console.log(`On the ${start.name} host, with ${GAMES} games stored`);
  const host = await start();
  const context = await browser.newContext();
  context.setDefaultTimeout(120_000);
  const tab = await Tab.open(context, host.address);
  await tab.openFile(games);
  await tab.shows("#count", "5,000 games");
  for (const measure of [list, evaluations, puzzles]) await measure(tab);
  await context.close();
  await host.stop();
}
await browser.close();
