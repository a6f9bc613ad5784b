// Setting up a position by hand. The library says whether a game could reach it.

import { byId, replace } from "../view/dom.js";
import { causeOf } from "./notice.js";

/** @typedef {import("../view/board.js").BoardState} BoardState */

/** @param {string} name */
function radios(name) {
  return /** @type {RadioNodeList} */ (
    /** @type {HTMLFormElement} */ (byId("setup-form")).elements.namedItem(name)
  );
}

export class Setup {
  /** @type {BoardState} */
  #draft = { cells: "", boards: "", playable: 0, last: null, side: "x" };
  /** The side that was last asked to move. The other does only while the marks require it. */
  #side = "x";
  /** The position, or else why it is none.
   * @type {import("../messages.js").PositionReply | string} */
  #verdict = "";

  /** @param {import("./app.js").App} app */
  constructor(app) {
    this.app = app;
    byId("open-setup").onclick = () => this.#edit(() => app.current.position.board);
    byId("setup-clear").onclick = () => this.#edit(() => ({ cells: ".".repeat(81), last: null, side: "x" }));
    byId("setup-sides").onchange = () => {
      const side = radios("side").value;
      this.#edit(() => ({ side, last: null }));
    };
    byId("setup-cancel").onclick = () => app.change(() => this.#leave());
    document.addEventListener("keydown", ({ key }) => {
      const isOnTop = app.mode === "setup" && !document.querySelector("dialog[open]");
      if (key === "Escape" && isOnTop) byId("setup-cancel").click();
    });
    byId("setup-done").onclick = () =>
      app.change(async () => {
        if (typeof this.#verdict === "string") return;
        await app.newGame(app.rules, this.#verdict.fen);
        this.#leave();
      });
  }

  #leave() {
    this.app.mode = "analyse";
  }

  /** @param {() => Partial<BoardState>} edit Unless it names the side to move, either will do. */
  #edit(edit) {
    const { app } = this;
    app.change(async () => {
      const changes = edit();
      this.#side = changes.side ?? this.#side;
      this.#draft = { ...this.#draft, ...changes, side: this.#side, boards: ".".repeat(9), playable: 0 };
      app.mode = "setup";
      this.#verdict = await this.#check(this.#draft);
      if (typeof this.#verdict !== "string" || changes.side) return;
      const turned = { ...this.#draft, side: this.#draft.side === "x" ? "o" : "x" };
      const verdict = await this.#check(turned);
      if (typeof verdict === "string") return;
      this.#draft = turned;
      this.#verdict = verdict;
    });
  }

  /** @param {BoardState} draft */
  #check(draft) {
    return this.app.library.ask("setup", { ...this.app.subject(), ...draft }).catch(causeOf);
  }

  /** @param {number} square A click puts the chosen mark there, or takes it away again. */
  choose(square) {
    const tool = radios("tool").value;
    this.#edit(() => {
      const { cells, last } = this.#draft;
      if (tool === "last") return { last: last === square ? null : square };
      const letter = cells[square] === tool ? "." : tool;
      return {
        cells: cells.slice(0, square) + letter + cells.slice(square + 1),
        last: last === square ? null : last,
      };
    });
  }

  job() {
    return null;
  }

  draw() {
    const verdict = this.#verdict;
    const isFault = typeof verdict === "string";
    this.app.board.draw(isFault ? this.#draft : verdict.board);
    radios("side").value = this.#draft.side;
    replace(
      byId("setup-verdict"),
      isFault ? `${verdict[0].toUpperCase()}${verdict.slice(1)}.` : verdict.status,
    );
    byId("setup-verdict").classList.toggle("blunder", isFault);
    byId("setup-done").toggleAttribute("disabled", isFault);
  }
}
