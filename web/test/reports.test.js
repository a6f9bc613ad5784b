// The pages that `--html` writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, launch, ninefold } from "./hosts.js";
import { Tab } from "./tab.js";

const NAME = "</script><img/src=x>";
const PLAYERS = `--engine builtin=alphabeta option.Level=2 name=${NAME} --engine builtin=alphabeta name=good`;

let browser;
const cwd = mkdtempSync(path.join(tmpdir(), "ninefold-"));
before(async () => {
  browser = await launch();
  const run = (line) => execFileSync(BINARY, line.split(" "), { cwd, stdio: "pipe" });
  run(`match ${PLAYERS} --nodes 500 --hash 1 --rounds 5 --seed 1 --out games --html match.html`);
  run(`review --games games --player ${NAME} --nodes 500 --html player.html`);
  run("review --games games --nodes 500 --html review.html");
});
after(() => browser.close().then(() => rmSync(cwd, { recursive: true })));

const open = (name) => Tab.open(browser, pathToFileURL(path.join(cwd, name)).href);

test("each report replays games, fits a phone, and keeps a name as text", async () => {
  for (const name of ["match.html", "player.html", "review.html"]) {
    const tab = await open(name);
    await tab.shows("h1", NAME);
    assert.equal(await tab.count("img"), 0);
    await tab.press("First move", "Forward");
    assert.equal(await tab.count(".cell .mark"), 1);
    await tab.square("h5").click();
    assert.equal(await tab.count(".cell .mark"), 2);
    await tab.square("b5").click();
    assert.equal(await tab.count(".cell .mark"), 1);
    await tab.page.setViewportSize({ width: 375, height: 553 });
    const cut = (cells) => cells.filter((cell) => cell.getBoundingClientRect().right > innerWidth).length;
    assert.equal(await tab.page.locator("td, dd").evaluateAll(cut), 0, name);
    assert.deepEqual([await tab.violations(), tab.faults], [[], []], name);
  }
});

test("a match's page names the winner, and the arrows step after its filter", async () => {
  const tab = await open("match.html");
  await tab.shows("header p", /good won by \d+ to \d+/);
  await tab.page.focus("select");
  await tab.page.selectOption("select", "good wins");
  const marks = await tab.count(".cell .mark");
  await tab.page.keyboard.press("ArrowLeft");
  assert.deepEqual(
    [await tab.page.inputValue("select"), await tab.count(".cell .mark")],
    ["good wins", marks - 1],
  );
});

test("a refutation can be stepped through, and each position is linked to the board", async () => {
  const tab = await open("player.html");
  const marks = await tab.count(".cell .mark");
  const linkedMarks = async () => {
    const fen = ninefold("show", "--as", "fen", await tab.page.getAttribute("a", "href"));
    return fen.split(" ")[0].replace(/[^xo]/g, "").length;
  };
  assert.equal(await linkedMarks(), marks);
  for (const line of await tab.page.locator(".line").all()) {
    await line.locator("button").first().click();
    await tab.page.keyboard.press("ArrowRight");
    assert.deepEqual([await tab.count(".cell .mark"), await linkedMarks()], [marks + 1, marks + 1]);
  }
});
