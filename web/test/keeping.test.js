// Games in, games kept, and games out.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { ninefold, sample } from "./hosts.js";
import { onHost } from "./tab.js";

const MATCH = readFileSync(path.join(import.meta.dirname, "../../tests/data/v1.jsonl"), "utf8");

onHost("native", (withTab) => {
  withTab("whatever was on the board is in the list, and Back and Forward return to it", async (tab) => {
    await tab.paste("e5 d6 b8");
    await tab.press("New");
    await tab.play("a1");
    await tab.page.evaluate((hash) => location.assign(hash), sample("v1-link.txt").trim());
    await tab.shows("#status", "X played h2");
    await tab.reload();
    assert.match((await tab.shared()).pgn, /codingame.*1\. e5 d6 \(1\.\.\. f4 2\. h2\) 2\. b8/);
    await tab.travel(-2);
    await tab.shows("#status", "X played b8");
    await tab.travel(1);
    await tab.shows("#status", "X played a1");

    await tab.press("Games", "Rename");
    await tab.page.getByLabel("Name", { exact: true }).fill("<b>mine</b>");
    await tab.keys("Enter");
    await tab.shows("#count", "3 games");
    await tab.page.fill("#search", "MINE");
    await tab.shows("#games", /^…<b>mine<\/b>.* 2 moves/);
    await tab.button("Delete").dblclick();
    await tab.shows("#count", "0 games");
    await tab.reload();
    await tab.select("Show", "deleted");
    await tab.press("Undo");
    await tab.select("Show", "all");
    await tab.shows("#count", /^1 game$/);
  });

  withTab("a tab follows another, and neither overwrites the other", async (tab, { another, context }) => {
    await tab.paste("e5 d6");
    const follower = await another();
    await context.addInitScript(() =>
      Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }),
    );
    const [asleep, idle] = [await another(), await another("#analyse")];
    await tab.play("b8");
    await follower.shows("#status", "X played b8");
    await idle.page.close({ runBeforeUnload: true });
    await asleep.play("a9");
    await asleep.shows("#notice p", "both versions");
    const lines = (await tab.stored()).map(({ data }) => data.moves.map(([, square]) => square).join());
    assert.deepEqual(lines.sort(), ["40,48,64", "40,48,72"]);
  });

  withTab("each notation and site's game opens, and bad text leaves the game", async (tab, { address }) => {
    await tab.select("Rules", "codingame");
    await tab.paste("a1");
    await tab.shows("#status", "Standard rules");
    for (const form of ["fen", "utttai", "ultimattt"]) {
      await tab.press("New");
      await tab.paste(ninefold("show", "e5 d6 b8", "--as", form));
      await tab.shows("#status", "O to move in the centre board");
    }
    for (const [text, fault] of [
      ["1. e5 a1", /a1.*centre board/],
      ["4 4 3 3", "choose below how moves are read"],
      [`${address}#v=1&rules=standard&game=e5+d6&at=41`, "no move of its game"],
    ]) {
      await tab.paste(text);
      await tab.shows("#open-fault", fault);
      await tab.keys("Escape");
    }
    await tab.shows("#status", "O to move in the centre board");
    await tab.paste(`Look at ${address}#v=1&rules=standard&game=e5+d6&at=40, please.`);
    await tab.shows("#status", "X played e5");
    await tab.openFile(Buffer.from('\ufeff[White "<img src=x>"]\r\n\r\n1. e5 *\r\n', "utf16le"));
    await tab.shows("#title", "<img src=x> against O");

    const frames = ["4 4 gl hf\n", "3 3\n"].map((stdout, agentId) => ({ agentId, stdout }));
    const agents = ["ann", "bo"].map((pseudo, index) => ({ index, codingamer: { pseudo } }));
    await tab.openFile(JSON.stringify({ success: { frames: [{ agentId: -1 }, ...frames], agents } }));
    assert.match((await tab.shared()).pgn, /ann.*bo.*codingame.*1\. e5 \{.*gl hf.*\}.* d6/);

    const moves = "{first} 1. e5 $5 {centre} 1... d6 (1... e4 $2 {side})";
    await tab.openFile(`[Event "Cup"]\n[Mood "good"]\n[Result "1-0"]\n\n${moves} 1-0\n`);
    await tab.shows("#status", "X has won: O resigned.");
    await tab.play("b8");
    assert.ok(
      (await tab.shared()).pgn
        .replace(/ +/g, " ")
        .endsWith(`[Mood "good"] [Rules "standard"] ${moves} (1... d6 2. b8) 1-0`),
    );
  });

  withTab("a file's games all join the list once, and a bad one spoils no other", async (tab) => {
    const [header, first, ...others] = MATCH.trimEnd().split("\n");
    const file = [header, first.replace('"moves":[', '"moves":["z9",'), ...others, ""].join("\n");
    await tab.openFile(file, "match.jsonl");
    await tab.shows("#notice p", `Added ${others.length} games. 1 could not be read (line 2`);
    await tab.page.locator(".entry").last().click();
    await tab.shows("#title", JSON.parse(others.at(-1)).x);
    await tab.travel(-1);
    assert.equal(await tab.count(".entry"), others.length);
    await tab.openFile(await tab.download("Export as PGN"));
    await tab.shows("#notice p", "Added 0 games");
  });

  withTab(
    "a backup and an annotated link of today open, and a backup gives back all it took",
    async (tab, { another }) => {
      const backup = sample("v2-backup.jsonl");
      await tab.openFile(`\ufeff${backup.replaceAll("\n", "\r\n")}{"game":{"id":"cut`);
      await tab.shows("#notice p", /Added 3 games\. 1 could not be read.*lessons are restored/);
      const withoutRevision = (key, value) => (key === "revision" ? undefined : value);
      const lines = (text) =>
        new Set(
          text
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line, withoutRevision)),
        );
      assert.deepEqual(lines(await tab.download("Back up all")), lines(backup));
      await tab.press("Review");
      await tab.shows("#decision", "The deciding move");
      await tab.press("Learn");
      await tab.shows("#lessons li:first-child", "✓");
      await tab.openFile(backup.replace('"version":2', '"version":3'));
      await tab.shows("#open-fault", "version 3");
      const linked = await another(sample("v1-annotated-link.txt").trim());
      assert.match(
        (await linked.shared()).pgn,
        /Ada.*\{first\} 1\. e5 \$5 \{centre\} 1\.\.\. d6 \(1\.\.\. f4 \$2\) 1-0/,
      );
    },
  );

  withTab("a review that is damaged in a backup is made again", async (tab) => {
    await tab.openFile(sample("v2-backup.jsonl").replaceAll('"reasons"', '"reasonz"'));
    await tab.shows("#notice p", "Added 3 games.");
    assert.deepEqual(await tab.stored("reviews"), []);
  });

  withTab("what version 1 saved is migrated, once", async (tab, { another }) => {
    const texts = ["v1-saved.json", "v1-reviewed.json"].map(sample);
    await tab.page.evaluate((text) => localStorage.setItem("ninefold", text), texts[0]);
    const saved = await another();
    await saved.shows("#status", "Your move, as O");
    assert.match((await saved.shared()).pgn, /level 5.*codingame.*1\. e5 d6 \(1\.\.\. f4\) 2\. b8/);
    await tab.page.evaluate((text) => sessionStorage.setItem("ninefold", text), texts[1]);
    await tab.page.evaluate(() => history.replaceState(null, "", location.pathname));
    await tab.reload();
    await tab.shows("#status", /a2\?\? blunder.*O goes from 50% to 0%/);
    await tab.reload();
    assert.equal((await tab.stored()).length, 2);
  });

  const playsAndExports = async (tab, words) => {
    await tab.play("e5");
    await tab.shows("#status", "Your move");
    await tab.shows("#warning", words);
    await tab.press("New", "Games");
    await tab.shows("#count", "1 game");
    assert.match(await tab.download("Export"), /"moves":\[\[0,40\],\[1,/);
  };
  const forbid = () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, { get });
  };
  withTab("without storage it says so, plays and exports", (tab) => playsAndExports(tab, "storage is off"), {
    prepare: forbid,
  });

  withTab("and so it does when storage is full", async (tab, { context, address }) => {
    const devtools = await context.newCDPSession(tab.page);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(address).origin, quotaSize: 1 });
    await playsAndExports(tab, "storage is full");
  });
});
