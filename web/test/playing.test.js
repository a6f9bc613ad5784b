// Playing a game, on a desktop, on a phone and by keyboard.

import assert from "node:assert/strict";
import { onHost } from "./tab.js";

const movesOf = (pgn) => pgn.replace(/.*\] +/, "");

onHost("native", (withTab) => {
  withTab("a first tap gets a reply, a bad one a reason, and the game outlasts all else", async (tab) => {
    await tab.play("e5");
    await tab.shows("#status", /Your move.*sends X to the .* board/);
    await tab.tap("e5");
    await tab.shows(".objection", "e5 is taken");
    await tab.page.locator(".cell:not(.open):empty").first().click();
    await tab.shows(".objection", /X must play in the .* board, since O played/);
    const before = await tab.shared();
    await tab.reload();
    assert.deepEqual(await tab.shared(), before);

    // A move tried in Analyse is a variation, and the game goes on without it.
    await tab.press("Analyse");
    await tab.page.locator(".cell.open").first().click();
    await tab.shows(".variation", /\d/);
    await tab.press("Play", "Hint");
    await tab.shows("#status", /Try .*\..+/);
    const marks = await tab.count(".cell .mark");
    await tab.page.locator(".cell.hint").click();
    await tab.page
      .locator(".cell .mark")
      .nth(marks + 1)
      .waitFor();
    await tab.press("Take back");
    assert.equal(await tab.count(".cell .mark"), marks);
  });

  withTab("as O the engine opens, and a resigned game never changes", async (tab) => {
    await tab.select("Your side", "o");
    await tab.shows("#status", "Your move, as O");
    await tab.page.locator(".cell.open").first().click();
    await tab.page.locator(".cell .mark").nth(2).waitFor();
    await tab.press("Resign", "Resign");
    await tab.shows("#status", "Ninefold level 2 won.X has won: O resigned.");
    const before = await tab.shared();
    await tab.select("Opponent", "10");
    await tab.select("Rules", "codingame");
    await tab.keys("ArrowLeft", "ArrowLeft");
    await tab.tap("e5", "a1");
    await tab.keys("End");
    await tab.reload();
    assert.deepEqual(await tab.shared(), before);
    await tab.press("Analyse");
    assert.ok(await tab.button("Delete").isDisabled());
    await tab.press("Play", "Rematch");
    await tab.shows("#status", "as X");
    const values = (selects) => selects.map(({ value }) => value);
    assert.deepEqual(await tab.page.locator("#options select").evaluateAll(values), ["2", "x", "standard"]);
    assert.equal((await tab.stored()).length, 1);
  });

  withTab("two people play by keyboard alone, and see why the game ended", async (tab) => {
    await tab.select("Opponent", "0");
    await tab.page.getByLabel("Rules").focus();
    await tab.select("Rules", "classic");
    while (!(await tab.count(".cell:focus"))) await tab.keys("Shift+Tab");
    // Up and down reach a corner from anywhere, and from there any square.
    for (const name of ["b2", "a2", "a1", "b3", "c3"]) {
      const ups = Array(name[1] - 1).fill("ArrowUp");
      const rights = Array("abc".indexOf(name[0])).fill("ArrowRight");
      await tab.keys("ArrowDown", "ArrowDown", "ArrowLeft", "ArrowLeft", ...ups, ...rights, "Enter");
    }
    await tab.shows("#status", "Player X won.X has won with three in a line.");
    assert.equal(await tab.count(".drawing.won .stroke"), 1);
    assert.equal(movesOf((await tab.shared()).pgn), "1. b2 a2 2. a1 b3 3. c3 1-0");
    await tab.press("Review the game");
    await tab.shows("#decision", "The deciding move was 1... a2");
  });

  withTab("a closed board and the count of boards are explained", async (tab) => {
    await tab.paste(
      "x1x1ox1xo/2o1x1xo1/o1ox2o1x/2ox1x2o/1o1x1oxo1/o2x1oxxx/x4o2o/1x3o1o1/2x2oox1 x 21 c7 codingame",
    );
    await tab.tap("e5");
    await tab.shows(".objection", "The centre board is closed, since X has won it.");
    await tab.play("b9");
    await tab.shows("#status", "X has won on the count of boards, 5 to 4.");
  });

  withTab("the board and what is needed next fit a phone together, and axe finds nothing", async (tab) => {
    const offScreen = (elements) =>
      elements.flatMap((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const bar = document.querySelector(".bar");
        const floor =
          bar.contains(element) || element.matches(".board") ? innerHeight : bar.getBoundingClientRect().top;
        const isWhole = element.scrollWidth <= element.clientWidth + 1 || element.matches(".board");
        const fits = left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= floor + 1 && isWhole;
        return fits ? [] : [`${innerWidth}: ${element.className} ${element.textContent.slice(0, 30)}`];
      });
    const check = async (next) => {
      for (const [width, height] of [
        [375, 553],
        [390, 720],
        [553, 375],
        [667, 320],
        [1280, 720],
      ]) {
        await tab.page.setViewportSize({ width, height });
        await tab.page.evaluate(() => scrollTo(0, 0));
        const needed = tab.page.locator(`.board, .bar button:visible, header .tabs button, ${next}`);
        assert.deepEqual(await needed.evaluateAll(offScreen), []);
      }
      assert.deepEqual(await tab.violations(), []);
    };
    await tab.play("e5");
    await tab.shows("#status", "Your move");
    await check("#status");
    await tab.press("Analyse", "Annotate");
    await check("#shares, #lines .line:first-child");
    await tab.page.setViewportSize({ width: 375, height: 553 });
    await tab.page.locator("#moves button").first().click();
    assert.deepEqual(await tab.page.locator(".board, #moves button").evaluateAll(offScreen), []);
    await tab.paste('[Rules "classic"] 1. b2 a2 2. a1 c3 3. c1 b1 4. a3 1-0');
    await tab.press("Review");
    await tab.shows("#decision", "deciding");
    await tab.press("Next mistake");
    await check("#status");
    await tab.press("Set up");
    await check(".lead .choices");
    await tab.press("Puzzles");
    await tab.shows("#status", "to move and");
    await check("#status");
    await tab.press("Learn");
    await tab.page.getByText("Where to play").click();
    await check("#status");
    await tab.page.emulateMedia({ colorScheme: "dark" });
    for (const names of [["New", "Openings"], ["Games"], ["Help"], ["Close", "Open"]]) {
      await tab.press(...names);
      assert.deepEqual(await tab.violations(), []);
    }
  });
});
