// The two hosts of the page, and a browser to open it in.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? path.join(import.meta.dirname, "../../target");
export const BINARY = process.env.NINEFOLD ?? path.join(target, "debug/ninefold");
export const SITE = process.env.NINEFOLD_SITE ?? path.join(target, "site");

/** @param {string} name */
export const sample = (name) => readFileSync(path.join(import.meta.dirname, "samples", name), "utf8");
/** @param {string[]} words */
export const ninefold = (...words) => execFileSync(BINARY, words, { encoding: "utf8", stdio: "pipe" }).trim();

/** `ninefold board`, with these further arguments. */
export async function native(...words) {
  const port = words.includes("--port") ? [] : ["--port", "0"];
  const hash = words.includes("--hash") ? [] : ["--hash", "8"];
  const child = spawn(BINARY, ["board", "--no-open", ...hash, ...port, ...words], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, pid: child.pid, stop: () => child.kill() && exited };
}

/**
 * The static site, in a folder of a plain file server.
 * @param {(name: string, bytes: Buffer | null) => unknown} filter It may change or delay a file.
 */
export async function site(filter = (_name, bytes) => bytes) {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer(async (request, response) => {
    const name = request.url.replace("/some/folder/", "") || "index.html";
    const bytes = await filter(name, await readFile(path.join(SITE, name)).catch(() => null));
    response.writeHead(bytes ? 200 : 404, {
      "content-type": types[path.extname(name)] ?? "application/octet-stream",
    });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}/some/folder/`, stop };
}

/** @param {string} usual The hosts to use, such as `native,site`, unless HOSTS names others. */
export const hostsOf = (usual) =>
  [native, site].filter(({ name }) => (process.env.HOSTS ?? usual).includes(name));

/** @param {string} program */
export function onPath(program) {
  return process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, program))
    .find(existsSync);
}

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") });
}
