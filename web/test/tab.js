// A tab, with what a person does and sees in it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";
import axe from "axe-core";
import { hostsOf, launch } from "./hosts.js";

export class Tab {
  faults = [];

  static async open(context, address) {
    const tab = new Tab();
    tab.page = await context.newPage();
    tab.page.on("pageerror", (error) => tab.faults.push(error.stack));
    await tab.page.goto(address);
    await tab.settled();
    return tab;
  }

  /** Waits until all that was asked for is done and kept. */
  settled() {
    return this.page.waitForFunction(() => document.querySelector('[data-part][data-busy="false"], .viewer'));
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** @param {number} steps Through the browser's history. */
  async travel(steps) {
    const go = (steps) =>
      new Promise((done) => addEventListener("hashchange", () => done(), history.go(steps)));
    await this.page.evaluate(go, steps);
    await this.settled();
  }

  square(name) {
    return this.page.locator(`[data-square="${name}"]`);
  }

  /** Clicks squares, whether or not they can be played. */
  async tap(...names) {
    for (const name of names) {
      await this.square(name).click();
      await this.settled();
    }
  }

  async play(...names) {
    for (const name of names) {
      await this.square(name).and(this.page.locator(".open")).click();
      await this.settled();
    }
  }

  /** The button of this name that can be reached: the dialog's, if one is open. */
  button(name) {
    const scope = this.page.locator("dialog[open], body:not(:has(dialog[open]))").first();
    return scope.getByRole("button", { name, exact: true }).first();
  }

  async press(...names) {
    for (const name of names) {
      await this.button(name).click();
      await this.settled();
    }
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  async select(label, value) {
    await this.page.getByLabel(label, { exact: true }).selectOption(value);
    await this.settled();
  }

  /** Waits until the element shows this text. */
  shows(selector, text) {
    return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", text);
      document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
    await this.settled();
  }

  async openFile(contents, name = "file") {
    await this.press("Open");
    await this.page.setInputFiles("[type=file]", {
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(contents),
    });
    await this.settled();
  }

  /** The text of the file that a button gives. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFile(await download.path(), "utf8");
  }

  /** What the Share dialog has, with the PGN on one line. */
  async shared() {
    await this.press("Share");
    const values = () => ["link", "fen", "pgn"].map((id) => document.getElementById(id).value);
    const [link, fen, pgn] = await this.page.evaluate(values);
    await this.keys("Escape");
    return { link, fen, pgn: pgn.replaceAll("\n", " ") };
  }

  /** The rows of a table, straight from IndexedDB. */
  stored(table = "games") {
    return this.page.evaluate(async (table) => {
      const result = (request) =>
        new Promise((done) => request.addEventListener("success", () => done(request.result)));
      const database = await result(indexedDB.open("ninefold"));
      return result(database.transaction(table).objectStore(table).getAll()).finally(() => database.close());
    }, table);
  }

  /** What axe-core finds that is serious, or worse. */
  async violations() {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
  }
}

/**
 * Declares tests that hold on either host. Each gets a tab in a fresh profile, in which nothing may throw.
 * To save time they run on the `usual` one alone.
 * @param {"native" | "site"} usual
 * @param {(withTab: (name: string, body: Function, options?: object) => void) => void} declare
 */
export function onHost(usual, declare) {
  const hosts = hostsOf(usual);
  let browser;
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());
  for (const start of hosts) {
    describe(start.name, () => {
      let host;
      before(async () => {
        host = await start();
      });
      after(() => host.stop());
      declare((name, body, { prepare, ...options } = {}) => {
        test(`${start.name}: ${name}`, async (t) => {
          const context = await browser.newContext({ serviceWorkers: "block", ...options });
          t.after(() => context.close());
          context.setDefaultTimeout(60_000);
          if (prepare) await context.addInitScript(prepare);
          const tab = await Tab.open(context, host.address);
          const another = (rest = "") => Tab.open(context, host.address + rest);
          await body(tab, { another, context, address: host.address });
          assert.deepEqual(tab.faults, []);
        });
      });
    });
  }
}
