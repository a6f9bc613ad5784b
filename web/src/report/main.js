// Draws the charts and the games of a report, from the JSON that the page holds.

import { byId } from "../view/dom.js";
import { Graph } from "../view/graph.js";
import { Viewer } from "./replay.js";

/** @type {import("../messages.js").ReportData} */
const data = JSON.parse(byId("data").textContent ?? "");

document.querySelectorAll("div.chart").forEach((element, index) => {
  new Graph(/** @type {HTMLElement} */ (element)).draw(data.charts[index]);
});
if (data.replays) new Viewer(byId("replays"), data.replays);
