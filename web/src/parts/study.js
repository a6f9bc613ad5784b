// What Analyse, Review and Explore share: the game's moves, and the tools that annotate them.

import { squareOf, squaresTo } from "../game/tree.js";
import { blankData, nameOf } from "../store/formats.js";
import { Slot } from "../store/slot.js";
import { button, choices, once, steps } from "../view/controls.js";
import { byId, h } from "../view/dom.js";
import { detailsDialog } from "./details.js";
import { badgeOf, MOVE_GLYPHS, MoveList, POSITION_GLYPHS } from "./moves.js";
import { playFromHere } from "./play.js";
import { sceneOf } from "./scene.js";

/** @import { App, View } from "../app/app.js" */
/** @import { Content } from "../view/dom.js" */

const TABS = [
  ["analyse", "Engine"],
  ["review", "Review"],
  ["explore", "Openings"],
];
const saved = new Slot("study", { isAnnotating: false });

export class Study {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.moves = new MoveList(app);
  }

  get address() {
    return this.app.game.address;
  }

  /** @param {string} id */
  async enter(id) {
    const { app } = this;
    const isMissing = id && !(await app.showStored(id));
    if (isMissing) app.notify("That game is not kept in this browser. To send a game to someone, use Share.");
    if (isMissing || (app.game.header.contest && !app.game.plies && !app.game.facts.fen)) await app.showNew();
  }

  /** PGN has no place for a variation in a game without a move, so such a one is left as it is. */
  async makeRoom() {
    const { app } = this;
    const { isFixed, plies, facts, current } = app.game;
    if (isFixed && !plies) await app.showNew(blankData(facts.rules, facts.fen, squaresTo(current)));
  }

  /** @param {number} square */
  async choose(square) {
    await this.makeRoom();
    await this.app.game.play(square);
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    this.app.game.step(step);
  }

  shown() {
    return this.app.game.snapshot();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    const isRedo = key === "y" || event.shiftKey;
    this.app.change(() => this.app.game.travel(isRedo ? "redo" : "undo"));
  }

  /** @param {Partial<import("../view/board.js").Scene>} extras */
  scene(extras = {}) {
    const { labels, current, notes } = this.app.game;
    return sceneOf(labels, current.position, { badge: badgeOf(current, notes.get(current)), ...extras });
  }

  /** Whose move it is, or how the game ended. */
  get words() {
    const { current, tip, ending } = this.app.game;
    const { status, result, explanation } = current.position;
    return (current === tip && ending) || (result && explanation) || status;
  }

  /** @param {boolean} hasEnds */
  steps(hasEnds = true) {
    return steps(
      this.app.action((step) => this.step(step)),
      hasEnds,
    );
  }

  /**
   * A part's own view, with the tabs above it and the moves below.
   * @param {View} own
   * @returns {View}
   */
  frame({ scene = this.scene(), lead, panel, bar = this.steps() }, hasMoves = true) {
    const { app } = this;
    const tabs = choices(
      "Tool",
      app.router.name,
      TABS,
      app.action((name) => app.router.go(name)),
      "tabs",
    );
    return { scene, lead: [tabs, lead], panel: [panel, hasMoves && this.#record()], bar };
  }

  #record() {
    const { app } = this;
    const { game } = app;
    const { isAnnotating } = saved.value;
    const edit = (/** @type {"promote" | "delete"} */ name) => app.action(() => app.game[name]());
    const travel = (/** @type {"undo" | "redo"} */ way) => app.action(() => app.game.travel(way));
    const fixed = "The moves of a game that was played do not change. Its variations can.";
    const toggle = app.action(() => {
      saved.set({ isAnnotating: !isAnnotating });
      requestAnimationFrame(() => byId("comment")?.scrollIntoView({ block: "nearest" }));
    });
    const canPlay = !game.current.position.result;
    return h(
      "section",
      { class: "card record", key: "record" },
      h(
        "div",
        { class: "spread" },
        h("h2", { id: "title" }, nameOf(game.facts)),
        h(
          "span",
          { class: "edits" },
          button("Details", () => app.openDialog(detailsDialog(app, game))),
          button("Play from here", canPlay && once(app.action(() => playFromHere(app)))),
        ),
      ),
      this.moves.view(),
      h(
        "div",
        { class: "edits wide" },
        button("Annotate", toggle, { "aria-pressed": isAnnotating }),
        button("Promote", game.promotable && edit("promote"), { title: "Move this variation up" }),
        button("Delete", game.canDelete && once(edit("delete")), {
          title: game.isFixed && !game.canDelete ? fixed : "Delete this move and all after it",
        }),
        button("Undo", game.history.canUndo && travel("undo")),
        button("Redo", game.history.canRedo && travel("redo")),
      ),
      isAnnotating && this.#annotator(),
    );
  }

  /** @returns {Content} */
  #annotator() {
    const { app } = this;
    const { game } = app;
    const node = game.current;
    const { glyphs = [], comments = [] } = node.annotation;
    const toggles = (/** @type {typeof MOVE_GLYPHS} */ group) =>
      group.map(([glyph, sign, name]) => {
        const others = glyphs.filter((own) => !group.some(([rival]) => rival === own));
        const isOn = glyphs.includes(glyph);
        const toggle = app.action(() => game.annotate(node, { glyphs: isOn ? others : [...others, glyph] }));
        return button(sign, Boolean(node.parent) && toggle, {
          "aria-pressed": isOn,
          "aria-label": name,
          title: name,
        });
      });
    // Typing cannot wait its turn behind other changes, or a redraw would take letters away.
    const oninput = (/** @type {{ target: HTMLTextAreaElement }} */ { target }) => {
      game.annotate(node, { comments: target.value ? [target.value] : [] });
      app.update();
    };
    const label = node.parent ? "Comment on this move" : "Comment on the game";
    return [
      h(
        "div",
        { class: "glyphs", role: "group", "aria-label": "Glyphs" },
        toggles(MOVE_GLYPHS),
        toggles(POSITION_GLYPHS),
      ),
      h("textarea", {
        id: "comment",
        rows: 2,
        maxlength: 5000,
        placeholder: node.parent
          ? `Comment on ${node.parent.position.number} ${game.labels.squares[squareOf(node)]}`
          : label,
        "aria-label": label,
        value: comments.join("\n"),
        oninput,
      }),
    ];
  }
}
