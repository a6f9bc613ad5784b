// Games in and out: pasted text, files, links and pictures.

import { byId, html, replace } from "../view/dom.js";
import { Refusal } from "./library.js";
import { causeOf } from "./notice.js";
import { writeLink } from "./storage.js";
import { allFrom, lineFrom, movesOf, pathTo, squareOf } from "./tree.js";

/** @typedef {import("./app.js").App} App */

const MAX_MEGABYTES = 30;

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {File} file It is read as UTF-8, or as its byte-order mark says. */
function textOf(file) {
  return new Promise((/** @type {(text: string) => void} */ resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file.slice(0, 3 * (MAX_MEGABYTES << 20)));
  });
}

export class Opener {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    byId("open").onclick = () => this.#ask("");
    byId("open-text").onclick = () => this.#open(async () => field("pasted").value);
    field("file").onchange = () => {
      const file = field("file").files?.[0];
      if (file) this.#open(() => textOf(file));
      field("file").value = "";
    };
    document.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text");
      if (!text || document.querySelector("dialog[open]")) return;
      field("pasted").value = text;
      this.#open(async () => text);
    });
  }

  /** @param {string} fault */
  #ask(fault) {
    replace(byId("open-fault"), fault);
    byId("game-choice").hidden = true;
    if (!dialog("open-dialog").open) dialog("open-dialog").showModal();
  }

  /**
   * @param {() => Promise<string>} source
   * @param {number} [pick]
   */
  #open(source, pick) {
    this.app.change(async () => {
      try {
        await this.#read(await source(), pick);
      } catch (error) {
        const cause = causeOf(error).replace(/\.$/, "");
        const isAmbiguous = error instanceof Refusal && error.kind === "ambiguous";
        const advice = isAmbiguous ? " Or choose above what pairs of digits mean." : "";
        this.#ask(`That could not be opened: ${cause}.${advice}`);
      }
    });
  }

  /**
   * @param {string} text
   * @param {number} [pick]
   */
  async #read(text, pick) {
    const { app } = this;
    if (!text.trim()) throw new Error("it is empty");
    if (new Blob([JSON.stringify(text)]).size > MAX_MEGABYTES << 20)
      throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
    const found = await app.library.ask("read", { ...app.subject(), text, pick });
    if ("titles" in found) return this.#offer(found.titles, text);
    app.replaceGame(found);
    if (app.mode !== "review") app.mode = "analyse";
    dialog("open-dialog").close();
  }

  /**
   * @param {string[]} titles
   * @param {string} text
   */
  #offer(titles, text) {
    const select = /** @type {HTMLSelectElement} */ (byId("games"));
    this.#ask("");
    replace(select);
    for (const title of titles) select.append(html("option", {}, title));
    select.selectedIndex = 0;
    select.ondblclick = byId("open-game").onclick = () => this.#open(async () => text, select.selectedIndex);
    byId("game-choice").hidden = false;
    select.focus();
  }
}

/**
 * Fills the Share dialog, and opens it.
 * @param {App} app
 */
export async function share(app) {
  const nodes = allFrom(app.root);
  const fields = {
    moves: movesOf(nodes),
    node: nodes.indexOf(app.current),
    players: app.players,
    origin: app.origin?.pgn,
  };
  const { pgn, link, fen, picture } = await app.library.ask("write", { ...app.subject(app.root), ...fields });
  const at = app.current === lineFrom(app.root).at(-1) ? null : pathTo(app.current).slice(1).map(squareOf);
  const texts = {
    link: writeLink({ rules: app.rules, game: link, at }),
    fen,
    pgn: pgn.trimEnd(),
  };
  for (const [id, text] of Object.entries(texts)) {
    const button = byId(`copy-${id}`);
    field(id).value = text;
    button.textContent = "Copy";
    button.onclick = async () => {
      field(id).select();
      const isCopied = await navigator.clipboard?.writeText(text).then(
        () => true,
        () => false,
      );
      button.textContent = isCopied ? "Copied" : "Selected";
    };
  }
  for (const [id, text, type] of [
    ["save-picture", picture, "image/svg+xml"],
    ["save-pgn", pgn, "text/plain"],
  ]) {
    const anchor = /** @type {HTMLAnchorElement} */ (byId(id));
    URL.revokeObjectURL(anchor.href);
    anchor.href = URL.createObjectURL(new Blob([text], { type }));
  }
  dialog("share-dialog").showModal();
}
