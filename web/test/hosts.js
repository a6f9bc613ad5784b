// The two hosts of the page, and a browser to open it in.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? path.join(import.meta.dirname, "../../target");
export const BINARY = process.env.NINEFOLD ?? path.join(target, "debug/ninefold");
export const SITE = process.env.NINEFOLD_SITE ?? path.join(target, "site");

/** `ninefold board`, with these further arguments. */
export async function native(...words) {
  const port = words.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(BINARY, ["board", "--no-open", "--hash", "8", ...port, ...words], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, pid: child.pid, stop: () => child.kill() && exited };
}

/** The static site, in a folder of a plain file server. */
export async function site() {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const server = createServer(async (request, response) => {
    const name = request.url.replace("/some/folder/", "") || "index.html";
    const bytes = await readFile(path.join(SITE, name)).catch(() => null);
    response.writeHead(bytes ? 200 : 404, {
      "content-type": types[path.extname(name)] ?? "application/octet-stream",
    });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { address: `http://127.0.0.1:${server.address().port}/some/folder/`, stop };
}

export function launch() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
}

/** A tab, with what a person does and sees. */
export class Tab {
  faults = [];

  static async open(context, address) {
    const tab = new Tab();
    tab.page = await context.newPage();
    tab.page.on("pageerror", (error) => tab.faults.push(error.message));
    await tab.page.goto(address);
    await tab.page.waitForSelector(".cell");
    return tab;
  }

  square(name) {
    return this.page.locator(`[data-square="${name}"]`);
  }

  async play(...names) {
    for (const name of names) {
      await this.square(name).and(this.page.locator(".open")).click();
    }
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Waits until the element shows this text. */
  shows(selector, text) {
    return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text", text);
      document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
  }

  async openFile(text) {
    await this.press("Open");
    await this.page.setInputFiles("#file", {
      name: "file",
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    });
  }

  /** What the Share dialog has. */
  async shared() {
    await this.press("Share");
    await this.page.waitForSelector("#share-dialog[open]");
    const [link, fen, pgn] = await Promise.all(
      ["#link", "#fen", "#pgn"].map((id) => this.page.inputValue(id)),
    );
    await this.page.keyboard.press("Escape");
    return { link, fen, pgn };
  }
}
