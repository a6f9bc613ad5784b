// What the command needs Node.js to show: a CodinGame bot in JavaScript plays as it is.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { BINARY } from "./hosts.js";

test("a CodinGame bot has that site's readline, print and printErr", () => {
  const cwd = path.join(import.meta.dirname, "../../tests/bots");
  const bot = [`cmd=${process.execPath}`, "args=codingame.js", "proto=codingame", "timemargin=20000"];
  const words = ["match", "--engine", ...bot, "--engine", "builtin=random", "--rounds", "2", "--json"];
  const { games, players } = JSON.parse(execFileSync(BINARY, words, { cwd }));
  assert.deepEqual([games, players[0].forfeits], [4, {}]);
});
