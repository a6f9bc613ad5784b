// The main flows beyond Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { firefox, webkit } from "./browsers.js";
import { native, site } from "./hosts.js";

const LOST_GAME = "#v=1&rules=classic&game=1.+b2+a2+2.+a1+c3+3.+c1+b1+4.+a3+1-0";

/** The middle of the first element that has `text`, once nothing is under way. It runs in the page. */
function placeOf(selector, text) {
  const found = [...document.querySelectorAll(`[data-busy="false"] :is(${selector})`)];
  const element = found.find(
    (own) => own.textContent.includes(text) && !own.disabled && own.getClientRects().length,
  );
  element?.scrollIntoView({ block: "center" });
  const box = element?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
}

for (const start of [firefox, webkit]) {
  test(`${start.name} plays, keeps, reviews, explores and solves, on each host`, async (t) => {
    const browser = await start();
    t.after(browser.close);
    const shows = async (selector, text = "") => {
      for (let tries = 0; tries < 600; tries++) {
        const place = await browser.run(`(${placeOf})(${JSON.stringify(selector)}, ${JSON.stringify(text)})`);
        if (place) return place;
        await sleep(100);
      }
      assert.fail(`${selector} does not show ${text}: ${await browser.run("document.body.innerText")}`);
    };
    const click = async (selector, text) => browser.click(await shows(selector, text));

    for (const serve of [native, site]) {
      const { address, stop } = await serve();
      t.after(stop);
      await browser.go(address);
      await click('[data-square="e5"]');
      await shows("#status", "Your move");
      const width = await browser.run('document.querySelector(".mark").getBoundingClientRect().width');
      const stroke = await browser.run('getComputedStyle(document.querySelector(".mark.x")).stroke');
      assert.ok(width > 20 && stroke.startsWith("rgb"), `${width} ${stroke}`);
      await click("button", "Analyse");
      await shows(".cell .note");

      await browser.go("about:blank");
      await browser.go(address + LOST_GAME);
      await click("button", "Review");
      await shows("#decision", "The deciding move");
      await click("button", "Next mistake");
      await click("button", "Try again");
      await click('[data-square="c3"].open');
      await shows("#status", "Yes, c3");
      await click("button", "Games");
      await shows("#count", "2 games");
      await click(".entry", "Ninefold level 2");
      await click("button", "Analyse");
      await click("button", "Openings");
      await shows(".explorer", "The built-in book has");
      await click("button", "Puzzles");
      await click("button", "Answer");
      await shows("#status .good");
      assert.equal(await browser.run('document.getElementById("notice").textContent'), "");
    }
  });
}
