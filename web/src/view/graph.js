// A line over an axis: an Elo with its interval, a parameter, or the chances through a game.

import { h, render } from "./dom.js";

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} unit What the x axis counts.
 * @property {number[][]} points
 * @property {number[][]} [band] For each x, the low and the high end of an interval.
 * @property {[number, string][]} [levels] Heights that are marked, each with its name.
 * @property {boolean} [isChance] The line parts X's percentage, below it, from O's.
 * @property {number} [end] The last x, if the points have not got there yet.
 * @property {{ x: number, y: number, kind: string }[]} [dots]
 * @property {number} [cursor]
 */

/**
 * About `count` round numbers from `low` to `high`.
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((size) => size * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(10)));
}

/** @param {Chart} chart */
function heights({ points, band = [], levels = [], isChance }) {
  if (isChance) return [-4, 104];
  const all = [
    ...points.map(([, y]) => y),
    ...band.flatMap(([, ...ends]) => ends),
    ...levels.map(([y]) => y),
  ];
  const low = Math.min(...all);
  const high = Math.max(...all);
  const margin = (high - low) / 10 || 1;
  return [low - margin, high + margin];
}

export class Graph {
  /** @type {Chart | null} */
  #chart = null;
  /** From a place on the screen to an x. */
  #toX = (/** @type {number} */ left) => left;

  /**
   * @param {HTMLElement} element It is filled, at whatever size it has.
   * @param {(x: number) => void} [onPick]
   */
  constructor(element, onPick) {
    this.element = element;
    new ResizeObserver(() => this.#chart && this.draw(this.#chart)).observe(element);
    element.classList.toggle("pickable", Boolean(onPick));
    element.addEventListener("click", (event) => {
      onPick?.(Math.round(this.#toX(event.clientX - element.getBoundingClientRect().left)));
    });
  }

  /** @param {Chart} chart */
  draw(chart) {
    this.#chart = chart;
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !chart.points.length) return render(this.element);
    const { points, band = [], levels = [], dots = [], isChance } = chart;
    const [left, right, bottom] = isChance ? [0, width, height] : [46, width - 14, height - 34];
    const end = Math.max(chart.end ?? points[points.length - 1][0], 1);
    const [low, high] = heights(chart);
    const across = (/** @type {number} */ x) => left + ((right - left) * x) / end;
    const up = (/** @type {number} */ y) => (bottom * (high - y)) / (high - low);
    this.#toX = (place) => (end * (place - left)) / (right - left);
    const path = (/** @type {number[][]} */ all) =>
      `M${all.map(([x, y]) => `${across(x).toFixed(1)} ${up(y).toFixed(1)}`).join("L")}`;
    const text = (
      /** @type {string} */ words,
      /** @type {number} */ x,
      /** @type {number} */ y,
      anchor = "middle",
    ) => h("text", { x, y, "text-anchor": anchor }, words);
    const rule = (/** @type {number} */ y, /** @type {string} */ kind) =>
      h("path", { class: kind, d: `M${left} ${up(y)}H${right}` });

    const parts = [];
    if (isChance) {
      parts.push(
        h("path", { class: "o", d: `${path(points)}V0H0Z` }),
        h("path", { class: "x", d: `${path(points)}V${height}H0Z` }),
      );
      parts.push(
        rule(50, "level"),
        text("O's chance", 8, 17, "start"),
        text("X's chance", 8, height - 8, "start"),
      );
    } else {
      for (const y of ticks(low, high, 5))
        parts.push(rule(y, "grid"), text(String(y), left - 6, up(y) + 4, "end"));
      for (const x of ticks(0, end, width / 90).filter(Number.isInteger))
        parts.push(text(String(x), across(x), bottom + 15));
      parts.push(text(chart.unit, (left + right) / 2, height - 3));
    }
    const outline = [...band, ...band.map(([x, , top]) => [x, top]).reverse()];
    if (band.length) parts.push(h("path", { class: "band", d: `${path(outline)}Z` }));
    for (const [y, name] of levels) parts.push(rule(y, "level"), text(name, right, up(y) - 4, "end"));
    parts.push(h("path", { class: "curve", d: path(points) }));
    if (chart.cursor !== undefined)
      parts.push(h("path", { class: "cursor", d: `M${across(chart.cursor)} 0V${bottom}` }));
    for (const { x, y, kind } of dots) {
      parts.push(
        h("circle", { class: kind, cx: across(x), cy: up(y), r: { mistake: 4.5, blunder: 6 }[kind] ?? 3 }),
      );
    }
    render(
      this.element,
      h("svg", { class: "graph", width, height, role: "img", "aria-label": chart.title }, ...parts),
    );
  }
}

/**
 * X's winning chance through a game, with a dot for each error.
 * @param {{ chances: number[], judgement: string, symbol: string }[]} moves
 * @param {number} plies
 * @param {number} cursor
 * @returns {Chart}
 */
export function chanceChart(moves, plies, cursor) {
  const after = moves.map(({ chances }, ply) => [ply + 1, chances[1]]);
  const dots = moves.map(({ chances, judgement, symbol }, ply) => ({
    x: ply + 1,
    y: chances[1],
    kind: symbol && judgement,
  }));
  return {
    title: "X's winning chance after each move",
    unit: "plies",
    points: moves.length ? [[0, moves[0].chances[0]], ...after] : [],
    dots: dots.filter(({ kind }) => kind),
    isChance: true,
    end: plies,
    cursor,
  };
}
