// The pages that `--html` writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, launch, Tab } from "./hosts.js";

const NAME = "</script><img/src=x>";
const PLAYERS = `--engine builtin=alphabeta option.Level=2 name=${NAME} --engine builtin=alphabeta name=good`;

test("a match's page and a player's replay games, and a name stays text", async (t) => {
  const browser = await launch();
  const cwd = mkdtempSync(path.join(tmpdir(), "ninefold-"));
  t.after(() => browser.close().then(() => rmSync(cwd, { recursive: true })));
  const run = (line) => execFileSync(BINARY, line.split(" "), { cwd, stdio: "pipe" });
  run(`match ${PLAYERS} --nodes 500 --hash 1 --rounds 5 --seed 1 --out games --html match.html`);
  run(`review --games games --player ${NAME} --nodes 500 --html player.html`);

  for (const name of ["match.html", "player.html"]) {
    const tab = await Tab.open(browser, pathToFileURL(path.join(cwd, name)).href);
    await tab.shows("h1", NAME);
    assert.equal(await tab.page.locator("img").count(), 0);
    await tab.page.getByRole("button", { name: "First move" }).click();
    assert.equal(await tab.page.locator(".cell .mark").count(), 0);
    await tab.page.getByRole("button", { name: "Forward" }).click();
    assert.equal(await tab.page.locator(".cell .mark").count(), 1);
    await tab.square("h5").click();
    assert.equal(await tab.page.locator(".cell .mark").count(), 2);
    await tab.square("b5").click();
    assert.equal(await tab.page.locator(".cell .mark").count(), 1);
    assert.deepEqual(tab.faults, []);
  }
});
