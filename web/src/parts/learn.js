// Learn: short lessons, each a few tasks on the board.

import { Line } from "../game/line.js";
import { button, once } from "../view/controls.js";
import { h } from "../view/dom.js";
import { Exercise } from "./exercise.js";
import { LESSONS } from "./lessons.js";
import { sceneOf, status } from "./scene.js";

/** @import { App, View } from "../app/app.js" */
/** @import { Lesson } from "./lessons.js" */
/** @typedef {{ lesson: Lesson, place: number, line: Line, exercise: Exercise | null }} Task */

/** @param {string} name Such as `e5`. */
const squareNamed = (name) => 9 * (Number(name[1]) - 1) + "abcdefghi".indexOf(name[0]);

export class Learn {
  /** Without one, the lessons are listed.
   * @type {Task | null} */
  #task = null;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
  }

  get address() {
    return this.#task ? `${this.#task.lesson.id}.${this.#task.place + 1}` : "";
  }

  /** @param {string} address A lesson's id, and maybe `.` and the number of a task. */
  async enter(address) {
    const [id, number] = address.split(".");
    const lesson = LESSONS.find((own) => own.id === id);
    await this.app.progress.load();
    if (lesson) await this.#begin(lesson, lesson.tasks[Number(number) - 1] ? Number(number) - 1 : 0);
    else this.#task = null;
  }

  refresh() {
    return this.#task && this.#begin(this.#task.lesson, this.#task.place);
  }

  /**
   * @param {Lesson} lesson
   * @param {number} place
   */
  async #begin(lesson, place) {
    const { rules = "standard", fen, goal } = lesson.tasks[place];
    const line = await Line.open(this.app.library, { rules, fen });
    const exercise = goal ? new Exercise(this.app, line, goal === "win", () => this.#record()) : null;
    this.#task = { lesson, place, line, exercise };
  }

  get #isDone() {
    if (!this.#task) return false;
    const { lesson, place, line, exercise } = this.#task;
    const { good } = lesson.tasks[place];
    return exercise
      ? exercise.isDone
      : line.ply > 0 && (!good || good.map(squareNamed).includes(line.squares[0]));
  }

  #record() {
    const { progress } = this.app;
    const task = this.#task;
    const isLast = task && this.#isDone && task.place === task.lesson.tasks.length - 1;
    return (
      isLast &&
      !progress.hasLearned(task.lesson.id) &&
      progress.record({ lesson: task.lesson.id, isSolved: true })
    );
  }

  /** @param {number} square */
  async choose(square) {
    if (!this.#task) return;
    const { lesson, place, line, exercise } = this.#task;
    if (exercise) return exercise.choose(square);
    if (this.#isDone) return;
    if (line.ply) return line.cut(0);
    await line.play(square);
    if (this.#isDone) return this.#record();
    const threats = lesson.tasks[place].threats?.map(squareNamed);
    const reply = threats?.find((threat) => line.position.moves.some(([own]) => own === threat));
    if (reply !== undefined) await line.play(reply);
  }

  /** @param {import("../view/controls.js").Step} step */
  step(step) {
    this.#task?.exercise?.step(step);
  }

  shown() {
    return this.#task?.line.snapshot() ?? null;
  }

  job() {
    return this.#task?.exercise?.job() ?? null;
  }

  #list() {
    const { app } = this;
    const row = (/** @type {Lesson} */ { id, title, summary }, /** @type {number} */ place) => {
      const isLearned = app.progress.hasLearned(id);
      return h(
        "li",
        {},
        h(
          "button",
          {
            type: "button",
            class: "entry",
            "aria-current": id === this.#task?.lesson.id,
            onclick: app.action(() => app.router.go(`learn/${id}`)),
          },
          h("span", { class: ["outcome", isLearned && "won"] }, isLearned ? "✓" : String(place + 1)),
          h("span", {}, h("b", {}, title), !this.#task && h("span", { class: "soft small" }, summary)),
        ),
      );
    };
    return h(
      "section",
      { class: "card", key: "lessons" },
      h("ol", { id: "lessons", class: "entries" }, LESSONS.map(row)),
    );
  }

  /** @param {Task} task */
  #bar({ lesson, place, line, exercise }) {
    const { app } = this;
    const go = (/** @type {string} */ address) => once(app.action(() => app.router.go(address)));
    if (!this.#isDone) {
      const isWrong = exercise ? exercise.isRefuted : line.ply > 0;
      const answer = app.action(() => {
        if (exercise) return exercise.giveAnswer();
        line.cut(0);
        return this.choose(squareNamed(lesson.tasks[place].good?.[0] ?? "f6"));
      });
      return [
        button("All lessons", go("learn")),
        button("Show me", !exercise?.isWaiting && answer),
        isWrong &&
          button(
            "Try again",
            app.action(() => (exercise ? exercise.takeBack() : line.cut(0))),
            { class: "primary" },
          ),
      ];
    }
    if (lesson.tasks[place + 1])
      return button("Go on", once(app.action(() => this.#begin(lesson, place + 1))), { class: "primary" });
    const next = LESSONS[LESSONS.indexOf(lesson) + 1];
    return [
      button("Play a game", go("play")),
      button(next ? "Next lesson" : "Solve puzzles", go(next ? `learn/${next.id}` : "puzzles"), {
        class: "primary",
      }),
    ];
  }

  /**
   * @param {Task} task
   * @returns {import("../view/dom.js").Content[]}
   */
  #words({ lesson, place, line, exercise }) {
    const { text, right, wrong } = lesson.tasks[place];
    const title = [
      lesson.title,
      h("span", { class: "soft small" }, ` ${place + 1} of ${lesson.tasks.length}`),
    ];
    if (this.#isDone) return [h("span", { class: "good" }, "Right!"), right || line.position.explanation];
    if (exercise) return exercise.hasBegun && line.positions.length > 1 ? exercise.words : [title, text];
    return line.ply
      ? [h("span", { class: "mistake" }, "Not that one."), `${line.positions[1].explanation} ${wrong}`]
      : [title, text];
  }

  /** @returns {View} */
  view() {
    const task = this.#task;
    if (!task) {
      const invitation =
        "The first three lessons have all the rules, and take two minutes. The others are how games are won.";
      return {
        lead: [h("h2", {}, "Learn Ultimate Tic-Tac-Toe"), h("p", {}, invitation)],
        panel: this.#list(),
      };
    }
    const { line, exercise, lesson, place } = task;
    const { position } = line;
    const [headline, detail] = this.#words(task);
    const sending = line.positions[1]?.sending;
    const drawing = sending
      ? { arrows: [sending], tone: "faint" }
      : { boards: lesson.tasks[place].boards, tone: "bad" };
    return {
      scene:
        exercise?.scene ?? sceneOf(line.labels, position, { moves: line.ply ? [] : position.moves, drawing }),
      lead: [status(this.app, headline, detail), exercise?.proof],
      panel: this.#list(),
      bar: this.#bar(task),
    };
  }
}
