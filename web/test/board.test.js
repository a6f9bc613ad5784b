// The board as a person uses it, on each host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { BINARY, launch, native, site, Tab } from "./hosts.js";

const sample = (name) => readFileSync(path.join(import.meta.dirname, "samples", name), "utf8");
const show = (...words) => execFileSync(BINARY, ["show", ...words], { encoding: "utf8" }).trim();
const MATCH_FILE = path.join(import.meta.dirname, "../../tests/data/v1.jsonl");

for (const start of [native, site]) {
  describe(start.name, () => {
    let browser;
    let host;
    before(async () => {
      [browser, host] = await Promise.all([launch(), start()]);
    });
    after(() => Promise.all([browser.close(), host.stop()]));

    /** A test with a fresh tab, in which nothing may throw. */
    function withTab(name, body) {
      test(name, async (t) => {
        const context = await browser.newContext();
        t.after(() => context.close());
        const tab = await Tab.open(context, host.address);
        await body(tab, context);
        assert.deepEqual(tab.faults, []);
      });
    }

    withTab("each legal move gets a chance, and a line can be played", async (tab) => {
      await tab.play("e5", "d6");
      await tab.shows("#status", "X to move in the top left board");
      await tab.shows('[data-square="b8"]', /^\d+$/);
      assert.equal(await tab.page.locator(".cell .note").count(), 9);
      await tab.page.locator("#lines button").first().click();
      await tab.shows("#status", "O to move");
      await tab.page.uncheck("#shows-engine");
      assert.equal(await tab.page.locator(".cell .note").count(), 0);
    });

    withTab("proofs are marked as proofs", async (tab) => {
      await tab.page.selectOption("#rules", "classic");
      await tab.page.waitForSelector(".board.width-3");
      await tab.play("b2", "a2");
      // The position before has all its moves proven too.
      await tab.shows("#status", "O played");
      await tab.shows("#effort", "every move is proven");
      assert.equal(await tab.square("c2").textContent(), "draw");
      assert.equal(await tab.square("a1").textContent(), "win");
    });

    withTab("variations and the keyboard", async (tab) => {
      await tab.play("e5", "d6", "b8");
      for (const key of ["ArrowLeft", "ArrowLeft"]) await tab.page.keyboard.press(key);
      await tab.play("f4");
      await tab.page.keyboard.press("ArrowUp");
      await tab.page.keyboard.press("End");
      const { pgn, fen } = await tab.shared();
      assert.match(pgn, /1\. e5 d6 \(1\.\.\. f4\) 2\. b8 \*/);
      assert.equal(fen, show("e5 d6 b8", "--as", "fen"));
      await tab.square("e5").focus();
      for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await tab.page.keyboard.press(key);
      await tab.shows("#status", "O played f6");
    });

    withTab("a key is not lost while a move is on its way", async (tab) => {
      await tab.play("e5", "d6");
      await tab.page.keyboard.press("ArrowLeft");
      await tab.shows("#status", "X played e5");
      await tab.square("f4").evaluate((cell) => {
        cell.dispatchEvent(new MouseEvent("click", { bubbles: true }));
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp", bubbles: true }));
      });
      const { pgn, fen } = await tab.shared();
      assert.match(pgn, /1\. e5 d6 \(1\.\.\. f4\) \*/);
      assert.equal(fen, show("e5 d6", "--as", "fen"));
    });

    withTab("a game against the engine, with a hint, a take-back and a reload", async (tab) => {
      await tab.press("Play");
      await tab.play("e5");
      await tab.shows("#turn", "Your move");
      await tab.page.dblclick("#hint");
      await tab.page.locator(".cell.hint").click();
      await tab.page.locator("#moves button").nth(3).waitFor();
      const before = await tab.shared();
      await tab.page.reload();
      await tab.shows("#turn", "Your move");
      assert.deepEqual(await tab.shared(), before);
      await tab.press("Take back");
      await tab.page.locator("#moves button").nth(2).waitFor({ state: "detached" });
      assert.equal(await tab.page.locator(".cell .mark").count(), 2);
    });

    withTab("a review finds the blunder, which can be tried again", async (tab) => {
      await tab.paste('[Rules "classic"]\n1. b2 a2 2. a1 c3 3. c1 b1 4. a3 1-0');
      await tab.shows("#status", "X has won");
      await tab.press("Review");
      await tab.shows("#decision", "The deciding move was 1... a2");
      await tab.press("Next mistake");
      await tab.shows("#comment", "a2?? blunder");
      await tab.press("Try again");
      await tab.play("b1");
      await tab.shows("#comment", "No, b1");
      await tab.play("c3");
      await tab.shows("#comment", "Yes, c3");
    });

    withTab("each notation can be pasted, and bad text leaves the game", async (tab) => {
      const fen = show("e5 d6 b8", "--as", "fen");
      for (const form of ["fen", "utttai", "ultimattt"]) {
        await tab.press("New");
        await tab.paste(show("e5 d6 b8", "--as", form));
        await tab.shows("#status", "O to move in the centre board");
      }
      await tab.paste("1. e5 d6 2. b8");
      await tab.paste("1. e5 a1");
      await tab.shows("#open-fault", /a1.*centre board/);
      await tab.page.keyboard.press("Escape");
      assert.equal((await tab.shared()).fen, fen);
    });

    withTab("a game is picked from a file, and names stay text", async (tab) => {
      await tab.press("Open");
      await tab.page.setInputFiles("#file", MATCH_FILE);
      await tab.page.selectOption("#games", { index: 1 });
      await tab.press("Open this game");
      const second = JSON.parse(readFileSync(MATCH_FILE, "utf8").split("\n")[2]);
      await tab.shows("#players", `${second.x} (X)`);
      assert.equal(await tab.page.locator("#moves button").count(), second.moves.length);

      const buffer = Buffer.from('\ufeff[White "<img src=x>"]\r\n\r\n1. e5 *\r\n', "utf16le");
      await tab.press("Open");
      await tab.page.setInputFiles("#file", { name: "notepad.pgn", mimeType: "text/plain", buffer });
      await tab.shows("#players", "<img src=x> (X)");
    });

    withTab("a CodinGame replay opens with its names and its rules", async (tab) => {
      const frames = ["4 4 gl hf\n", "3 3\n"].map((stdout, agentId) => ({ agentId, stdout }));
      const agents = ["ann", "bo"].map((pseudo, index) => ({ index, codingamer: { pseudo } }));
      await tab.openFile(JSON.stringify({ success: { frames: [{ agentId: -1 }, ...frames], agents } }));
      await tab.shows("#players", "ann (X) against bo (O)");
      assert.equal(await tab.page.inputValue("#rules"), "codingame");
      const { pgn, fen } = await tab.shared();
      assert.match(pgn, /1\. e5 \{.*gl hf.*\}.* d6/s);
      await tab.page.selectOption("#rules", "standard");
      await tab.press("New");
      await tab.shows("#players", "Moves");
      await tab.paste(fen);
      await tab.shows("#status", "O played d6");
      assert.equal(await tab.page.inputValue("#rules"), "codingame");
    });

    withTab("a torn line and a bad game spoil no other game of a file", async (tab) => {
      const lines = readFileSync(MATCH_FILE, "utf8").trimEnd().split("\n");
      const [header, first, ...others] = lines;
      const spoilt = first.replace('"moves":[', '"moves":["z9",');
      await tab.openFile([header, spoilt, first.slice(0, 30), header, ...others, ""].join("\n"));
      await tab.shows("#games", "1. Unreadable: line 2");
      await tab.page.locator("#games option").last().dblclick();
      const last = JSON.parse(lines.at(-1));
      await tab.shows("#players", `${last.x} (X)`);
      assert.equal(await tab.page.locator("#moves button").count(), last.moves.length);
    });

    withTab("a resignation shows, and all that a PGN said is there when it is saved", async (tab) => {
      const moves = "{first} 1. e5 $5 {centre} 1... d6 (1... e4 $2 {side}) 1-0";
      await tab.openFile(`[Event "Cup"]\n[Mood "good"]\n[Result "1-0"]\n\n${moves.replace(" $5", "!?")}\n`);
      await tab.shows("#status", "X has won: O resigned.");
      await tab.page.reload();
      await tab.shows("#status", "X has won: O resigned.");
      for (const rules of ["standard", "codingame"]) {
        await tab.page.selectOption("#rules", rules);
        const pgn = (await tab.shared()).pgn.replaceAll("\n", " ");
        for (const part of ['[Event "Cup"]', '[Mood "good"]', '[Result "1-0"]', moves]) {
          assert.ok(pgn.includes(part), `${part} in ${pgn}`);
        }
      }
      await tab.play("b8");
      await tab.shows("#status", "X played b8");
      await tab.page.keyboard.press("ArrowLeft");
      await tab.shows("#status", "O played d6");
      assert.match((await tab.shared()).pgn, /Mood.*\{centre\}.*2\. b8\s\*/s);
    });

    withTab("digits get advice, a link is found in a sentence, and a damaged one is refused", async (tab) => {
      await tab.paste("4 4 3 3");
      await tab.shows("#open-fault", "choose above what pairs of digits mean");
      await tab.page.keyboard.press("Escape");
      await tab.paste(`Look at ${host.address}#v=1&rules=standard&game=e5+d6&at=40, please.`);
      await tab.shows("#status", "X played e5");
      await tab.paste(`${host.address}#v=1&rules=standard&game=e5+d6&at=41`);
      await tab.shows("#open-fault", "no move of its game");
    });

    withTab("an impossible position says why", async (tab) => {
      await tab.press("Set up");
      for (const name of ["a1", "b1"]) await tab.square(name).click();
      await tab.shows("#setup-verdict", "X has 2 marks and O has 0");
      assert.ok(await tab.page.isDisabled("#setup-done"));
      await tab.page.getByLabel("puts an O").check();
      await tab.square("b1").click();
      await tab.press("Done");
      assert.match((await tab.shared()).fen, /^(9\/){8}xo7 x/);
    });

    withTab("a link holds the game, its variations and the place", async (tab) => {
      await tab.paste('[Rules "codingame"] 1. e5 d6 (1... f4 2. h2) 2. b8');
      await tab.page.locator(".variation button").last().click();
      const sent = await tab.shared();
      const context = await browser.newContext();
      const other = await Tab.open(context, sent.link);
      await other.shows("#status", "X played h2");
      assert.deepEqual(await other.shared(), sent);
      await context.close();
    });

    withTab("version 1 of a link and of a saved game open", async (tab, context) => {
      await tab.page.evaluate((text) => localStorage.setItem("ninefold", text), sample("v1-saved.json"));
      const saved = await Tab.open(context, host.address);
      await saved.shows("#turn", "Your move, as O");
      assert.match((await saved.shared()).pgn, /level 5.*codingame.*1\. e5 d6 \(1\.\.\. f4\) 2\. b8/s);
      const linked = await Tab.open(context, host.address + sample("v1-link.txt").trim());
      await linked.shows("#status", "X played h2");
      assert.match((await linked.shared()).pgn, /codingame.*1\. e5 d6 \(1\.\.\. f4 2\. h2\) 2\. b8/s);
    });

    withTab("evaluations are never those of an earlier position", async (tab, context) => {
      const other = await Tab.open(context, host.address);
      await other.play("a1");
      const strays = await tab.page.evaluate(async () => {
        const all = (selector) => [...document.querySelectorAll(selector)];
        let strays = 0;
        new MutationObserver(() => {
          const noted = all(".cell:has(.note)");
          const isRight =
            noted.length === all(".cell.open").length && noted.every((cell) => cell.matches(".open"));
          strays += noted.length && !isRight ? 1 : 0;
        }).observe(document.body, { childList: true, subtree: true });
        for (let step = 0; step < 200; step++) {
          const open = all(".cell.open");
          if (step % 5 < 2) document.querySelector('[value="ArrowLeft"]').click();
          else open[(step * 7) % open.length]?.click();
          await new Promise((done) => setTimeout(done, step % 13));
        }
        return strays;
      });
      assert.equal(strays, 0);
      await tab.page.keyboard.press("Home");
      await tab.page.locator(".cell .note").nth(80).waitFor();
      await other.shows("#status", "X played a1");
    });
  });
}
