// What the browser keeps, and what a link holds. `web/test/samples` has one of each version.

/**
 * @typedef {object} Settings
 * @property {string} notation
 * @property {string} theme
 * @property {boolean} showsEngine
 * @property {number} level
 * @property {string} side The human's, in a new game.
 */
/**
 * What a game held when it was opened, beyond its moves.
 * @typedef {object} Origin
 * @property {string} pgn All of it, whose tags, comments and glyphs go into the PGN that is saved.
 * @property {string | null} ending How it ended, if its moves do not show that.
 * @property {string} line The main line that ended so.
 */
/**
 * Nodes are numbered by their place in `moves`, after the start, which is 0.
 * @typedef {object} Saved
 * @property {1} version
 * @property {Settings} settings
 * @property {string} mode
 * @property {string} rules
 * @property {string} [fen]
 * @property {import("./tree.js").Moves} moves
 * @property {number} current
 * @property {import("../messages.js").TreeReply["players"]} players
 * @property {Origin | null} origin
 * @property {{ side: string, level: number, start: number, tip: number } | null} contest
 * @property {{ subject: string, result: import("../messages.js").ReviewReply } | null} review
 */

const KEY = "ninefold";

/** @type {Saved} */
export const FRESH = {
  version: 1,
  settings: { notation: "names", theme: "", showsEngine: true, level: 3, side: "x" },
  mode: "analyse",
  rules: "standard",
  moves: [],
  current: 0,
  players: [null, null],
  origin: null,
  contest: null,
  review: null,
};

/** Each tab keeps its own game, and a new tab takes up the latest of any. */
function stores() {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return [];
  }
}

/**
 * @param {string} key
 * @param {string} text
 */
function keep(key, text) {
  try {
    for (const store of stores()) store.setItem(key, text);
  } catch {
    // Storage is full or forbidden. The page goes on without it.
  }
}

function storedText() {
  return stores()
    .map((store) => store.getItem(KEY))
    .find(Boolean);
}

/** @param {Saved} saved */
export function save(saved) {
  keep(KEY, JSON.stringify(saved));
}

/** @returns {Saved} */
export function load() {
  const saved = JSON.parse(storedText() ?? JSON.stringify(FRESH));
  if (saved.version !== 1) throw new Error(`it has version ${saved.version}, which this page does not know`);
  return { ...FRESH, ...saved, settings: { ...FRESH.settings, ...saved.settings } };
}

/** Puts what could not be loaded where the next save will leave it alone. */
export function setAside() {
  keep(`${KEY}-unread`, storedText() ?? "");
}

/** @typedef {{ rules: string, game: string, at: number[] | null }} Link `at` leads to the node to show, unless that ends the main line. */

/** @param {Link} link */
export function writeLink({ rules, game, at }) {
  const place = at ? `&at=${at.join(".")}` : "";
  const text = game.replaceAll(" ", "+").replaceAll("(", "%28").replaceAll(")", "%29");
  return `${location.origin}${location.pathname}#v=1&rules=${rules}&game=${text}${place}`;
}
