// Games in: pasted text, links, files and backups. Whatever is opened goes into the store.

import { squareOf } from "../game/tree.js";
import { Lost, Refusal } from "../host/library.js";
import { isBackup, readBackup } from "../store/backup.js";
import { newSaved, RULES } from "../store/formats.js";
import { settings } from "../store/settings.js";
import { button, field, select } from "../view/controls.js";
import { h } from "../view/dom.js";
import { causeOf, counted } from "../view/words.js";
import { notationChoice } from "./help.js";

/** @import { App, Dialog } from "./app.js" */
/** @import { Found } from "../messages.js" */

const MAX_MEGABYTES = 30;
/** A backup has reviews too, and is never sent to the library in one piece. */
const MAX_BACKUP_MEGABYTES = 400;
/** Refused text of up to this length stays in the dialog, to be mended. */
const MAX_SHOWN = 100_000;

/**
 * @param {App} app
 * @returns {Dialog}
 */
export function openDialog(app, text = "", fault = "") {
  const oninput = (/** @type {{ target: HTMLTextAreaElement }} */ { target }) => {
    text = target.value;
  };
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const file = target.files?.[0];
    if (file) app.change(() => openFile(app, file));
    target.value = "";
  };
  const box = {
    id: "pasted",
    rows: 3,
    spellcheck: "false",
    autofocus: true,
    placeholder: "1. e5 d6 2. b8",
    oninput,
  };
  const view = () => [
    field(
      "Paste moves, a FEN, PGN, or a link from here, uttt.ai or uttt.org",
      h("textarea", { ...box, value: text }),
    ),
    h("p", { id: "open-fault", class: "blunder", role: "alert" }, fault),
    button(
      "Open the text",
      app.action(() => openText(app, text)),
      { class: "primary" },
    ),
    field(
      "Or choose a file: PGN, a match, a CodinGame replay, or a backup",
      h("input", { type: "file", onchange }),
    ),
    notationChoice(app),
    select(
      "Rules, if the game does not name them",
      settings.value.usualRules,
      Object.entries(RULES),
      app.action((usualRules) => settings.set({ usualRules })),
    ),
  ];
  return { title: "Open a game", view };
}

/**
 * @param {App} app
 * @param {File} file It is read as UTF-8, or as its byte-order mark says.
 */
export async function openFile(app, file) {
  if (file.size > MAX_BACKUP_MEGABYTES << 20)
    return refuse(app, "", `it is larger than ${MAX_BACKUP_MEGABYTES} MB`);
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    reader.onload = resolve;
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
  const text = String(reader.result);
  await openText(app, text, file.name);
  if (text.includes("\ufffd") && !app.dialog)
    app.notify(
      "Some letters could not be read. To keep them, save the file as UTF-8 and open it again.",
      app.notice?.action,
    );
}

/**
 * @param {App} app
 * @param {string} text
 * @param {string} source The name of its file.
 */
export async function openText(app, text, source = "") {
  try {
    if (!text.trim()) throw new Refusal("it is empty", "input");
    await (isBackup(text) ? restore(app, text) : read(app, text, source));
    app.dialog = null;
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof Lost)) throw error;
    const isAmbiguous = error instanceof Refusal && error.kind === "ambiguous";
    const advice = isAmbiguous ? ". Or choose below how moves are read" : "";
    refuse(app, text.length > MAX_SHOWN ? "" : text, causeOf(error) + advice);
  }
}

/**
 * @param {App} app
 * @param {string} text
 * @param {string} cause
 */
function refuse(app, text, cause) {
  app.dialog = openDialog(app, text, `That could not be opened: ${cause}.`);
}

/**
 * @param {App} app
 * @param {string} text
 * @param {string} source
 */
async function read(app, text, source) {
  if (new Blob([JSON.stringify(text)]).size > MAX_MEGABYTES << 20) {
    throw new Refusal(`it is larger than ${MAX_MEGABYTES} MB`, "input");
  }
  /** @type {Found[]} */
  const batches = [];
  const last = await app.library.ask("read", { rules: settings.value.usualRules, text }, (batch) =>
    batches.push(batch),
  );
  const games = [...batches, last].flatMap((batch) => batch.games);
  const { faults, focus, note } = last;
  if (games.length > 1 || faults.length) {
    const label = source || `pasted at ${new Date().toLocaleTimeString()}`;
    const { ids, added } = await app.games.add(
      games.map((data) => ({ saved: newSaved(data, { source: label }) })),
    );
    await app.router.go(`games/${new URLSearchParams(added.length === ids.length ? { search: label } : {})}`);
    return report(app, { ids, added, faults });
  }

  const [data] = games;
  const isEmpty = !data.moves.length && !data.fen;
  if (isEmpty) await app.showNew(data);
  else await app.showStored((await app.games.add([{ saved: newSaved(data, { source }) }])).ids[0]);
  app.game.goTo(focus ?? app.game.mainLine.slice(1).map(squareOf));
  await app.router.go(app.router.name === "review" ? "review" : "analyse");
  if (note) app.notify(`Note: ${note}.`);
}

/**
 * @param {App} app
 * @param {string} text
 */
async function restore(app, text) {
  const { arrivals, attempts, faults } = await readBackup(text, app.library);
  await app.progress.add(attempts);
  const arrived = await app.games.add(arrivals);
  await app.router.go("games");
  report(app, { ...arrived, faults }, attempts.length ? " Puzzles and lessons are restored." : "");
}

/**
 * @param {App} app
 * @param {{ ids: string[], added: string[], faults: string[] }} outcome
 */
function report(app, { ids, added, faults }, more = "") {
  const known = ids.length - added.length;
  const words = [
    `Added ${counted(added.length, "game")}.`,
    known > 0 && `${known} ${known === 1 ? "was" : "were"} here already.`,
    faults.length > 0 &&
      `${faults.length} could not be read (${faults.length > 1 ? "the first: " : ""}${faults[0]}).`,
  ];
  const undo = { name: "Undo", run: () => app.games.setDeleted(added, true) };
  app.notify(words.filter(Boolean).join(" ") + more, added.length ? undo : undefined);
}
