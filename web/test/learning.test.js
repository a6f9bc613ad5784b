// Puzzles and lessons.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LESSONS } from "../src/parts/lessons.js";
import { ninefold } from "./hosts.js";
import { onHost } from "./tab.js";

/** The proven value of each move, from the command line. */
const valuesOf = (...position) =>
  JSON.parse(ninefold("solve", ...position, "--all-moves", "--json", "--hash", "4")).moves;
const having = (values, wanted) => Object.keys(values).filter((name) => values[name] === wanted);

test("each lesson that is played out has one winning move, and a safe move is the only one", () => {
  const tasks = LESSONS.flatMap((lesson) => lesson.tasks);
  for (const { fen, rules = "standard" } of tasks.filter(({ goal }) => goal)) {
    assert.equal(having(valuesOf(fen, "--rules", rules), "win").length, 1, fen);
  }
  for (const { fen, good } of tasks.filter(({ wrong = "" }) => /^O (plays|takes|then)/.test(wrong))) {
    const shown = (...moves) => JSON.parse(ninefold("show", fen, "moves", ...moves, "--json"));
    const isSafe = (move) => shown(move).legal_moves.every((reply) => shown(move, reply).result === "none");
    assert.deepEqual(shown().legal_moves.filter(isSafe), good, fen);
    assert.notEqual(valuesOf(fen)[good[0]], "loss", fen);
  }
});

onHost("site", (withTab) => {
  /** Plays proven moves until the puzzle is solved. */
  async function solve(tab) {
    while (!(await tab.page.innerText("#status")).includes("Solved")) {
      const values = valuesOf((await tab.shared()).fen);
      await tab.play([...having(values, "win"), ...having(values, "draw")].at(0));
      await tab.shows("#status", /Solved|is right/);
    }
  }

  withTab("a puzzle is rated, refutes a wrong move, and comes back after it was failed", async (tab) => {
    await tab.press("Puzzles");
    await tab.shows("#status", "to move and");
    const { fen } = await tab.shared();
    await tab.reload();
    await tab.shows("#status", "to move and");
    const values = valuesOf(fen);
    const marks = await tab.count(".cell .mark");
    await tab.play([...having(values, "loss"), ...having(values, "draw")].at(0));
    await tab.shows("#status", /No: \w\d (loses|only draws)/);
    assert.ok((await tab.count(".cell .mark")) > marks);
    await tab.press("Try again");
    await solve(tab);
    const fallen = Number(await tab.page.innerText("#rating"));
    await tab.press("Next puzzle");
    await tab.shows("#status", "to move and");
    await solve(tab);
    assert.ok(fallen < 800 && Number(await tab.page.innerText("#rating")) > fallen);
    await tab.page.clock.setFixedTime(Date.now() + 86_400_000);
    await tab.press("Next puzzle");
    await tab.shows("main", "You have met this one before");
    assert.equal((await tab.shared()).fen, fen);
  });

  withTab("a win that was missed in a stored game becomes a puzzle", async (tab) => {
    const fen = LESSONS.find(({ id }) => id === "sacrifice").tasks[0].fen;
    await tab.press("Puzzles", "Practise my mistakes");
    await tab.shows("#status", "There is none to practise");
    await tab.paste(`${fen} moves d4`);
    await tab.press("Puzzles");
    await tab.shows("#status", "X to move and win");
    assert.equal((await tab.shared()).fen, fen);
    await solve(tab);
    await tab.shows("#rating", "800");
    await tab.press("Open that game");
    await tab.shows("#status", "d4??");
  });

  withTab("every lesson can be done on the board, and is remembered", async (tab) => {
    await tab.press("Learn the rules");
    const tasks = LESSONS.flatMap((lesson) => lesson.tasks);
    for (const { text, fen, rules = "standard", good, goal, threats } of tasks) {
      await tab.shows("#status", text);
      if (threats) {
        const marks = await tab.count(".cell .mark");
        const others = good.map((name) => `:not([data-square="${name}"])`).join("");
        await tab.page.locator(`.cell.open${others}`).first().click();
        await tab.shows("#status", "Not that one");
        assert.equal(await tab.count(".cell .mark"), marks + 2);
        await tab.press("Try again");
      }
      await tab.play(goal ? having(valuesOf(fen, "--rules", rules), "win")[0] : (good?.[0] ?? "a1"));
      const next = tab.page.locator(".bar button:enabled").filter({ hasText: /Show me|Go on|Next|Solve/ });
      while ((await next.innerText()) === "Show me") await tab.press("Show me");
      await tab.shows("#status", "Right!");
      await tab.page.click(".bar .primary");
    }
    await tab.reload();
    await tab.press("Learn");
    assert.equal(await tab.count(".outcome.won"), LESSONS.length);
  });
});
