// A game's name, players and other tags.

import { nameOf, RULES } from "../store/formats.js";
import { button, field, select } from "../view/controls.js";
import { h } from "../view/dom.js";

/** @import { App, Dialog } from "../app/app.js" */
/** @import { Game } from "../game/game.js" */

/**
 * Opens the same moves as a new analysis, which can be edited freely.
 * @param {App} app
 * @param {Game} game
 * @param {string} rules
 */
async function copy(app, game, rules) {
  const { data, current } = game.snapshot();
  const { Termination: _, ...tags } = data.tags;
  const unended = { result: null, reason: "normal", detail: undefined };
  await app.showNew(
    { ...data, ...unended, rules, tags: { ...tags, Title: `Copy of ${nameOf(data)}` } },
    {},
    current,
  );
  app.dialog = null;
  await app.router.go("analyse");
}

/**
 * @param {App} app
 * @param {Game} game It need not be the one on show.
 * @returns {Dialog}
 */
export function detailsDialog(app, game) {
  const { players, tags, rules } = game.facts;
  /** @type {Record<string, string>} */
  const draft = { Name: tags.Title ?? "", X: players[0] ?? "", O: players[1] ?? "", Event: tags.Event ?? "" };
  const input = (/** @type {string} */ name) => {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
      draft[name] = target.value;
    };
    const isName = name === "Name";
    return field(
      name,
      h("input", {
        value: draft[name],
        maxlength: 200,
        autofocus: isName,
        placeholder: isName && nameOf(game.facts),
        oninput,
      }),
    );
  };
  const save = app.action(() => {
    // Another tab may have changed it meanwhile.
    const own = app.game.header.id === game.header.id ? app.game : game;
    const all = Object.entries({ ...own.facts.tags, Title: draft.Name.trim(), Event: draft.Event.trim() });
    own.edit(() => {
      const tags = Object.fromEntries(all.filter(([, value]) => value));
      own.facts = { ...own.facts, players: [draft.X.trim() || null, draft.O.trim() || null], tags };
    });
    app.dialog = null;
    return app.games.keep(own);
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save();
  };
  const others = Object.entries(tags).filter(([name]) => !["Title", "Event"].includes(name));
  const sameBoard = Object.entries(RULES).filter(([own]) => (own === "classic") === (rules === "classic"));
  let copyRules = rules;
  const view = () => [
    h(
      "form",
      { class: "stack", onsubmit },
      input("Name"),
      h("div", { class: "row" }, input("X"), input("O")),
      input("Event"),
      h(
        "dl",
        { class: "keys" },
        [["Rules", RULES[rules]], ...others].map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
      ),
      h("button", { type: "submit", class: "primary" }, "Save"),
    ),
    h(
      "div",
      { class: "row" },
      select("Rules of a copy", copyRules, sameBoard, (value) => (copyRules = value)),
      button(
        "Analyse a copy",
        app.action(() => copy(app, game, copyRules)),
      ),
    ),
  ];
  return { title: "Details", view };
}
