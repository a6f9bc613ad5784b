// What is particular to each host.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { start } from "../src/host/engine.js";
import { launch, native, ninefold, SITE, site } from "./hosts.js";
import { Tab } from "./tab.js";

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

const VERSION = readdirSync(SITE).find((name) => name.startsWith("ninefold-"));

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** A browser's profile that lasts for one test. */
async function profile(t, options) {
  const context = await browser.newContext(options);
  t.after(() => context.close());
  context.setDefaultTimeout(60_000);
  return context;
}

async function statusOf(address, path, headers) {
  const request = get(address, { path, headers, agent: false });
  const [response] = await Promise.race([once(request, "response"), once(request, "upgrade")]);
  response.socket.destroy();
  return response.statusCode;
}

test("the server answers only its own page, and only with its own files", async (t) => {
  const { address, stop } = await native();
  t.after(stop);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const { origin } = new URL(address);
  for (const [path, headers, status] of [
    ["/", {}, 200],
    ["/", { host: "[::1]" }, 200],
    ["/", { host: "[::1]:9009" }, 200],
    ["/", { host: "example.com" }, 403],
    ["/socket", { ...UPGRADE, origin }, 101],
    ["/socket", { ...UPGRADE, origin: "http://example.com" }, 403],
    ["/socket", { ...UPGRADE, origin: "http://127.0.0.1:1" }, 403],
    ["/../Cargo.toml", {}, 404],
    ["/package.json", {}, 404],
  ]) {
    assert.equal(await statusOf(address, path, headers), status, `${path} ${JSON.stringify(headers)}`);
  }
});

test("if the server ends, the page says so, keeps the game, and goes on once it is back", async (t) => {
  const first = await native("e5 d6");
  const tab = await Tab.open(await profile(t), first.address);
  await tab.play("b8");
  let sockets = 0;
  tab.page.on("websocket", () => sockets++);
  await first.stop();
  await tab.shows("#warning", "The engine has stopped");
  assert.equal(await tab.count(".cell .mark"), 3);
  // Each socket that failed would make Firefox wait longer.
  await tab.page.waitForEvent("requestfailed");
  assert.equal(sockets, 0);
  t.after((await native("--port", new URL(first.address).port)).stop);
  await tab.page.locator("#warning p").waitFor({ state: "detached" });
  await tab.play("f6");
  await tab.shows("#status", "O played f6");
});

test("a tab costs the server one table", { skip: process.platform !== "linux" }, async (t) => {
  const megabytesWith = async (hash) => {
    const { address, pid, stop } = await native("--hash", hash, "e5");
    t.after(stop);
    await (await Tab.open(await profile(t), address)).shows(".note", /\d/);
    const megabytes = readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024;
    await stop();
    return megabytes;
  };
  const more = (await megabytesWith("208")) - (await megabytesWith("8"));
  assert.ok(more < 260, `${more} MB`);
});

test("the explorer shows a book of the user's own", async (t) => {
  const folder = mkdtempSync(path.join(tmpdir(), "ninefold-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const book = path.join(folder, "own.book");
  ninefold("book", "grow", book, "--rules", "codingame", "--positions", "3", "--nodes", "2000");
  const { address, stop } = await native("--book", book);
  t.after(stop);
  const tab = await Tab.open(await profile(t), address);
  await tab.press("Open your book, under CodinGame rules");
  await tab.shows(".explorer", "Your book has 3 positions");
});

test("after one visit the site needs no network, and an upgrade comes in one piece", async (t) => {
  // The later version has another folder, and is whole only once `isWhole`.
  let [isLater, isWhole] = [false, false];
  const filter = (name, bytes) => {
    if (!isLater) return bytes;
    if (name.startsWith(VERSION) || (name.endsWith("parts/learn.js") && !isWhole)) return null;
    const own = readFileSync(path.join(SITE, name.replace("ninefold-later", VERSION)));
    return /(index\.html|service-worker\.js)$/.test(name)
      ? String(own).replaceAll(VERSION, "ninefold-later")
      : own;
  };
  const { address, stop } = await site(filter);
  t.after(stop);
  const tab = await Tab.open(await profile(t), address);
  const folders = () =>
    tab.page.evaluate(() => {
      const names = performance
        .getEntriesByType("resource")
        .map(({ name }) => name.match(/ninefold-\w+/)?.[0]);
      return [...new Set(names)].filter(Boolean);
    });
  const update = () =>
    tab.page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (installing && !["activated", "redundant"].includes(installing.state)) {
        await new Promise((done) => installing.addEventListener("statechange", done));
      }
    });
  await tab.page.waitForFunction(() => navigator.serviceWorker.controller);
  isLater = true;
  await update();
  await tab.reload();
  assert.deepEqual(await folders(), [VERSION]);
  isWhole = true;
  await update();
  await tab.shows("#notice p", "A new version is ready");

  stop();
  await tab.reload();
  assert.deepEqual(await folders(), ["ninefold-later"]);
  await tab.play("e5");
  await tab.shows("#status", "Your move");
  await tab.press("Analyse", "Openings");
  await tab.shows(".explorer", "The built-in book has");
  await tab.press("Puzzles");
  await tab.shows("#status", "to move and");
  assert.deepEqual(tab.faults, []);
});

test("a first visit can play after 700 KB, and the puzzles add at most 200", async (t) => {
  const sizes = new Map();
  const { address, stop } = await site((name, bytes) => sizes.set(name, bytes?.length ?? 0) && bytes);
  t.after(stop);
  const total = () => [...sizes.values()].reduce((sum, size) => sum + size);
  const context = await profile(t, { serviceWorkers: "block" });
  // The other parts and the fast engine are fetched once the first is on show, and it plays without them.
  await context.route(/parts\/(?!play|moves|scene)|engine\.bin/, (route) => route.abort());
  const tab = await Tab.open(context, address);
  await tab.play("e5");
  await tab.shows("#status", "Your move");
  const first = total();
  assert.ok(first < 700_000 && ![...sizes.keys()].some((name) => /\.(book|puzzles)$/.test(name)), `${first}`);
  await context.unrouteAll();
  await tab.reload();
  await tab.press("Puzzles");
  await tab.shows("#status", "to move and");
  for (const name of sizes.keys()) if (name.endsWith("engine.bin")) sizes.delete(name);
  assert.ok(total() - first < 200_000, `${total() - first}`);
});

test("the fast engine takes over from the small one, and gets the book again", async (t) => {
  let release;
  const released = new Promise((done) => (release = done));
  const { address, stop } = await site((name, bytes) =>
    name.endsWith("engine.bin") ? released.then(() => bytes) : bytes,
  );
  t.after(stop);
  const tab = await Tab.open(await profile(t, { serviceWorkers: "block" }), `${address}#explore`);
  await tab.shows(".explorer", "The built-in book has");
  const watch = () => {
    self.prepared = new Promise((done) => {
      const post = postMessage;
      self.postMessage = (text) => post(text) ?? (JSON.parse(text).id === -1 && done(text));
    });
    return self.name;
  };
  const workers = tab.page.workers();
  const names = await Promise.all(workers.map((worker) => worker.evaluate(watch)));
  release();
  assert.match(await workers[names.indexOf("engine")].evaluate(() => self.prepared), /"reply"/);
  await tab.play("e5");
  await tab.shows("#openings tbody", /[def][456]/);
});

test("where the site cannot start, it says what would work", async (t) => {
  const page = await (await profile(t)).newPage();
  const says = (text) => page.locator("#starting").filter({ hasText: text }).waitFor();
  await page.goto(pathToFileURL(path.join(SITE, "index.html")).href);
  await says("must come from a web server");

  let filter;
  const { address, stop } = await site((name, bytes) => filter(name, bytes));
  t.after(stop);
  for (const [file, spoil, words] of [
    ["small.bin", () => null, "could not be loaded"],
    ["small.bin", (bytes) => bytes.subarray(0, 9999), "could not be loaded"],
    ["app/router.js", () => null, "did not arrive whole"],
  ]) {
    filter = (name, bytes) => (name.endsWith(file) ? spoil(bytes) : bytes);
    await page.goto(address);
    await says(words);
  }
  filter = (name, bytes) => (name.endsWith("small.bin") ? new Promise(() => {}) : bytes);
  await page.clock.install();
  await page.goto(address);
  await page.clock.runFor(10_000);
  await says("slow to arrive");
  await page.addInitScript(() => delete window.DecompressionStream);
  await page.goto(address);
  await says("Safari 16.4");
});

test("the site uses nothing that Safari 16.4 lacks", () => {
  const names = readdirSync(SITE, { recursive: true }).filter((name) => /\.(js|css)$/.test(name));
  const sources = names.map((name) => readFileSync(path.join(SITE, name), "utf8")).join("\n");
  assert.doesNotMatch(
    sources,
    /light-dark\(#|checkVisibility|\.groupBy|withResolvers|AbortSignal\.any|popover/,
  );
  const count = (pattern) => sources.split(pattern).length - 1;
  assert.equal(count(/(?<!-)user-select/), count("-webkit-user-select"));
});

test("WebAssembly searches the same nodes as the native engine", async () => {
  const { nodes } = JSON.parse(ninefold("bench", "--json"));
  for (const name of ["small.bin", "engine.bin"]) {
    let totals;
    const bytes = gunzipSync(readFileSync(path.join(SITE, VERSION, "host", name)));
    const engine = await start(await WebAssembly.compile(bytes), (text) => {
      totals = JSON.parse(text);
    });
    engine.bench();
    assert.deepEqual([totals.kernel, totals.nodes], ["simd128", nodes]);
  }
});
