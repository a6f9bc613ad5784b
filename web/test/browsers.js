// Debian's Firefox and WebKit, each over its own protocol. Both give `go`, `run`, `click` and `close`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** Starts a program with a home of its own, and gives what ends it with all that it has started. */
function start(program, words) {
  const home = mkdtempSync(path.join(tmpdir(), "ninefold-"));
  const env = { ...process.env, HOME: home, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const child = spawn(program, words(home), { env, detached: true, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const close = async () => {
    process.kill(-child.pid);
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 9 });
  };
  return { lines: createInterface(child.stderr), close };
}

/** A click of the mouse, as both protocols write it. */
const clickAt = ([x, y]) => [
  {
    type: "pointer",
    id: "mouse",
    actions: [
      { type: "pointerMove", x, y },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ],
  },
];

/** WebDriver BiDi. */
export async function firefox() {
  const { lines, close } = start("firefox-esr", (home) => [
    "--headless",
    "--profile",
    home,
    "--remote-debugging-port",
    "0",
  ]);
  const address = await new Promise((done) =>
    lines.on("line", (line) => line.includes("ws://") && done(line.match(/ws:\S+/)[0])),
  );
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  let id = 0;
  const ask = async (method, params) => {
    socket.send(JSON.stringify({ id: ++id, method, params }));
    const answer = JSON.parse((await once(socket, "message"))[0].data);
    if (answer.error) throw new Error(answer.message);
    return answer.result;
  };
  await ask("session.new", { capabilities: {} });
  const { context } = await ask("browsingContext.create", { type: "tab" });
  const run = async (code) => {
    const { result } = await ask("script.evaluate", {
      expression: `JSON.stringify(${code})`,
      target: { context },
      awaitPromise: false,
    });
    return JSON.parse(result?.value ?? "null");
  };
  return {
    go: (url) => ask("browsingContext.navigate", { context, url, wait: "complete" }),
    run,
    click: (place) => ask("input.performActions", { context, actions: clickAt(place) }),
    close,
  };
}

/** Classic WebDriver. WebKitGTK has no headless mode, so it gets a screen of its own. */
export async function webkit() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const { close } = start("xvfb-run", () => ["--auto-servernum", "WebKitWebDriver", `--port=${port}`]);
  const ask = async (route, body) => {
    const { value } = await (
      await fetch(`http://127.0.0.1:${port}/${route}`, { method: "POST", body: JSON.stringify(body) })
    ).json();
    if (value?.error) throw new Error(value.message);
    return value;
  };
  while (!(await fetch(`http://127.0.0.1:${port}/status`).catch(() => null))) await sleep(100);
  const session = `session/${(await ask("session", { capabilities: {} })).sessionId}`;
  return {
    go: (url) => ask(`${session}/url`, { url }),
    run: (code) => ask(`${session}/execute/sync`, { script: `return ${code}`, args: [] }),
    click: (place) => ask(`${session}/actions`, { actions: clickAt(place) }),
    close,
  };
}
