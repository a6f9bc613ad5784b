// Games out: links, FENs, PGN, pictures and backups.

import { writeBackup } from "../store/backup.js";
import { dateOf } from "../store/formats.js";
import { button, field } from "../view/controls.js";
import { h } from "../view/dom.js";

/** @import { App, Dialog } from "./app.js" */

/**
 * @param {string} name
 * @param {string[]} parts
 */
export function download(name, parts, type = "text/plain") {
  const anchor = document.createElement("a");
  anchor.download = name;
  anchor.href = URL.createObjectURL(new Blob(parts, { type }));
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** @param {App} app */
export async function exportBackup(app) {
  const day = dateOf(Date.now()).replaceAll(".", "-");
  download(`ninefold-${day}.jsonl`, await writeBackup(app.games), "application/x-ndjson");
}

/**
 * @param {App} app
 * @returns {Promise<Dialog>}
 */
export async function shareDialog(app) {
  const shown = app.part?.shown?.();
  if (!shown)
    return {
      title: "Share",
      view: () => h("p", {}, "The board does not show a position that can be shared."),
    };
  const { pgn, link, fen, picture } = await app.library.ask("share", {
    game: shown.data,
    node: shown.current,
  });
  /** @type {Record<string, string>} */
  const outcomes = {};

  /** @type {(id: string, label: string, text: string, rows?: number) => import("../view/dom.js").Content} */
  const row = (id, label, value, rows) => {
    const copy = async () => {
      /** @type {HTMLInputElement} */ (document.getElementById(id)).select();
      const written = navigator.clipboard?.writeText(value).then(() => "Copied");
      outcomes[id] = (await written?.catch(() => null)) ?? "Selected";
      app.draw();
    };
    const box = h(rows ? "textarea" : "input", { id, readonly: true, rows, value });
    return h("div", { class: "copy" }, field(label, box), button(outcomes[id] ?? "Copy", copy, { key: id }));
  };
  const view = () => [
    row("link", "Link to the whole game", location.origin + location.pathname + link),
    row("fen", "FEN of this position", fen),
    row("pgn", "PGN", pgn.trimEnd(), 7),
    h(
      "div",
      { class: "row" },
      button("Save a picture", () => download("position.svg", [picture], "image/svg+xml")),
      button("Save the PGN", () => download("game.pgn", [pgn])),
    ),
  ];
  return { title: "Share", view };
}
