// What is particular to each host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import path from "node:path";
import { test } from "node:test";
import { start } from "../src/host/engine.js";
import { BINARY, launch, native, SITE, site, Tab } from "./hosts.js";

const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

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
  const browser = await launch();
  t.after(() => browser.close());
  const first = await native("e5 d6");
  const tab = await Tab.open(browser, first.address);
  await tab.play("b8");
  await tab.shows("#status", "X played b8");
  await first.stop();
  await tab.shows("#lost", "The engine has stopped");
  assert.equal(await tab.page.locator(".cell .mark").count(), 3);
  t.after((await native("--port", new URL(first.address).port)).stop);
  await tab.page.locator("#lost:empty").waitFor({ state: "attached" });
  await tab.play("f6");
  await tab.shows("#status", "O played f6");
});

test("the static site needs no server once it is loaded", async (t) => {
  const [browser, { address, stop }] = await Promise.all([launch(), site()]);
  t.after(() => browser.close());
  const tab = await Tab.open(browser, address);
  stop();
  await tab.press("Play");
  await tab.play("e5");
  await tab.shows("#status", "O played");
});

test("WebAssembly searches the same nodes as the native engine", async () => {
  let totals;
  const module = await WebAssembly.compile(readFileSync(path.join(SITE, "host/engine.wasm")));
  const engine = await start(module, (text) => {
    totals = JSON.parse(text);
  });
  engine.bench();
  assert.equal(totals.kernel, "simd128");
  assert.equal(totals.nodes, JSON.parse(execFileSync(BINARY, ["bench", "--json"])).nodes);
});
