// Analysis, annotation, review, the explorer and setting up.

import assert from "node:assert/strict";
import { ninefold } from "./hosts.js";
import { onHost } from "./tab.js";

const LOST_GAME = '[Rules "classic"] 1. b2 a2 2. a1 c3 3. c1 b1 4. a3 1-0';

onHost("site", (withTab) => {
  withTab("each move gets a chance, a line joins as a variation, and the analysis can go on", async (tab) => {
    await tab.paste("e5 d6");
    await tab.shows('[data-square="b8"]', /^\d+$/);
    assert.equal(await tab.count(".cell .note"), 9);
    await tab.page.locator("#lines .line").first().locator("button").nth(1).click();
    await tab.page.locator(".variation button").nth(1).waitFor();
    assert.match((await tab.shared()).pgn, /1\. e5 d6 \(1\.\.\. d6 2\. \w\d \w\d\) \*/);

    await tab.paste('[Rules "classic"] b2 a2 a1 c3 c1');
    await tab.shows("#effort", "every move is proven");
    assert.deepEqual([await tab.count(".cell.loss"), await tab.count(".cell.best")], [4, 0]);
    await tab.shows("#lines .line", "X wins in 1");

    // The engine is told that each search has taken all the time that it may.
    await tab.page.evaluate(() => {
      const least = Math.min;
      Math.min = (...values) => (values[1] === 60_000 ? 60_000 : least(...values));
      for (const [line, method] of [
        [WebSocket, "send"],
        [Worker, "postMessage"],
      ]) {
        const send = line.prototype[method];
        const hurry = (text) => text.replace('"time_ms":60000', '"time_ms":20');
        line.prototype[method] = function (request) {
          send.call(this, line === Worker ? JSON.parse(hurry(JSON.stringify(request))) : hurry(request));
        };
      }
    });
    await tab.paste("9/9/9/9/4x4/9/9/9/9 o 1 e5");
    await tab.shows("#effort", "paused at depth");
    await tab.press("Go deeper");
    await tab.shows("#effort", /^depth/);
  });

  withTab("evaluations are never those of an earlier position", async (tab) => {
    await tab.press("Analyse");
    const strays = await tab.page.evaluate(async () => {
      const all = (selector) => [...document.querySelectorAll(selector)];
      let strays = 0;
      new MutationObserver(() => {
        const noted = all(".cell:has(.note)");
        const isRight =
          noted.length === all(".cell.open").length && noted.every((cell) => cell.matches(".open"));
        strays += noted.length && !isRight ? 1 : 0;
      }).observe(document.body, { childList: true, subtree: true });
      for (let step = 0; step < 60; step++) {
        const open = all(".cell.open");
        if (step % 5 < 2) document.querySelector('[aria-label="Back"]').click();
        else open[(step * 7) % open.length]?.click();
        await new Promise((done) => setTimeout(done, step % 13));
      }
      return strays;
    });
    assert.equal(strays, 0);
    await tab.keys("Home");
    await tab.page.locator(".cell .note").nth(80).waitFor();
  });

  withTab(
    "annotations stay text, travel in a link, and every edit can be undone",
    async (tab, { another }) => {
      await tab.press("Analyse");
      await tab.page.getByLabel("Engine on").uncheck();
      await tab.page.getByLabel("Rules").focus();
      await tab.select("Rules", "codingame");
      await tab.keys("ArrowLeft");
      await tab.play("e5", "d6", "b8");
      await tab.keys("ArrowLeft", "ArrowLeft");
      await tab.play("f4");
      await tab.press("Annotate", "interesting", "O is better");
      await tab.page.getByLabel("Comment on this move").pressSequentially("<img src=x> & é");
      await tab.shows(".comment", "<img src=x> & é");
      const annotated = await tab.shared();
      assert.match(
        annotated.pgn,
        /codingame.*1\. e5 d6 \(1\.\.\. f4 \$5 \$17 \{<img src=x> & é\}\) 2\. b8 \*/,
      );

      await tab.press("Promote");
      assert.match((await tab.shared()).pgn, /1\. e5 f4 .* \(1\.\.\. d6 2\. b8\) \*/);
      await tab.button("Delete").dblclick();
      await tab.keys(" ");
      await tab.shows("#status", "O played d6");
      assert.match((await tab.shared()).pgn, /\] +1\. e5 d6 2\. b8 \*/);
      await tab.keys("Control+z", "Control+z", "Control+z");
      assert.equal(await tab.count(".comment"), 0);
      await tab.press("Redo");
      assert.deepEqual(await tab.shared(), annotated);

      const friend = await another(new URL(annotated.link).hash);
      assert.deepEqual(await friend.shared(), annotated);
      assert.deepEqual([await friend.count("img"), (await friend.stored()).length], [0, 1]);
    },
  );

  withTab("a second try hides the answer, refutes a bad move and plays on after a good one", async (tab) => {
    await tab.paste(LOST_GAME);
    await tab.press("Review");
    await tab.shows("#decision", "The deciding move was 1... a2");
    await tab.press("Next mistake");
    await tab.shows("#status", "a2?? blunder");
    await tab.shows(".line", /Refutation\w\d/);
    await tab.press("Engine", "Review");
    await tab.keys("ArrowLeft");
    await tab.shows("#status", "1. b2");
    await tab.keys("ArrowRight");
    assert.equal(await tab.count(".cell.hint"), 0);
    assert.doesNotMatch(await tab.page.innerText("main"), /holds the draw/);
    await tab.press("Try again");
    await tab.play("b1");
    await tab.shows("#status", /No, not b1\. The reply is \w\d/);
    assert.equal(await tab.count(".cell .mark"), 3);
    await tab.press("Try another");
    await tab.play("c3");
    await tab.shows("#status", "Yes, c3 is a good move");
    assert.deepEqual([await tab.count(".cell .mark"), await tab.count(".cell.open")], [3, 6]);
    assert.match((await tab.shared()).pgn, /1\.\.\. c3 2\. \w\d \*/);
    await tab.press("Back to the game");
    assert.match((await tab.shared()).pgn, /\] +1\. b2 a2 2\. a1 c3 3\. c1 b1 4\. a3 1-0/);
  });

  withTab("verdicts stay when a move is added, and a win in one is a refutation", async (tab) => {
    await tab.paste('[Rules "classic"] b2 a1 b3');
    await tab.press("Review");
    await tab.shows("#decision", "No single move");
    const [before] = await tab.stored("reviews");
    await tab.reload();
    await tab.play("c1");
    await tab.shows("#status", "c1?? blunder");
    await tab.shows(".line", /^Refutationb1$/);
    assert.ok((await tab.count(".drawing > *")) > 0);
    await tab.settled();
    assert.deepEqual((await tab.stored("reviews"))[0].moves.slice(0, 3), before.moves);
  });

  withTab("the explorer has the book's moves, and the results of one's own games", async (tab) => {
    await tab.openFile(
      ["a1 b2 1-0", "i9 h8 0-1", "a9 c7 1-0", "e5 d6 1/2-1/2"]
        .map((game) => `[Event "?"]\n\n1. ${game}\n`)
        .join("\n"),
    );
    await tab.press("Analyse", "Openings");
    const [best] = JSON.parse(ninefold("book", "show", "--json")).moves;
    await tab.shows("#openings tbody tr:first-child", best.move);
    await tab.press("My games");
    await tab.shows("#openings tbody tr:first-child", "a13");
    assert.equal(
      await tab.page.getAttribute("#openings .results", "aria-label"),
      "X wins 2, draws 0, O wins 1",
    );
    await tab.press("a1");
    await tab.shows("#openings tbody tr:first-child", "b22");
  });

  withTab(
    "a draft is kept, has the right mover or a reason, and is what Share and New act on",
    async (tab, { another }) => {
      await tab.paste("e5");
      await tab.press("Set up", "Put O");
      await tab.tap("d6");
      const rival = await another("#setup");
      await rival.tap("a1");
      await rival.page.close();
      await tab.reload();
      await tab.shows("#status", "O played d6. X to move in the top left board");
      assert.equal((await tab.shared()).fen, ninefold("show", "e5 d6", "--as", "fen"));
      await tab.press("New", "Put X");
      await tab.tap("a1", "b1");
      await tab.shows("#status", "X has 2 marks and O has 0");
      await tab.tap("c1", "a3", "b3", "c3");
      await tab.shows("#status", "The bottom left board has marks that came after it was won");
      assert.ok(await tab.button("Done").isDisabled());
      await tab.press("Undo", "Done");
      assert.equal((await tab.stored()).length, 2);
      await tab.press("Set up");
      await tab.reload();
      await tab.press("Cancel");
      await tab.shows("#status", "O played d6");
    },
  );
});
