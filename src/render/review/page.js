// Frame 0 is the start, and frame n is the position after the nth move.
const frames = [...document.querySelectorAll("figure")];
const list = document.getElementById("moves");
const buttons = [...list.querySelectorAll("button")];
const graph = document.getElementById("graph");
let current = 0;

function show(wanted) {
  current = Math.max(0, Math.min(buttons.length, wanted));
  frames.forEach((frame, index) => (frame.hidden = index !== current));
  buttons.forEach((button, index) => button.setAttribute("aria-current", index + 1 === current));
  const x = (graph.viewBox.baseVal.width * current) / buttons.length;
  document.getElementById("cursor").setAttribute("transform", `translate(${x})`);
  // Scroll the list alone: on a phone, scrolling the page would take the board away.
  list.scrollTop = current ? buttons[current - 1].offsetTop - list.clientHeight / 2 : 0;
}

/** How far across its target a click was, from 0 to 1. */
function across(event) {
  const box = event.currentTarget.getBoundingClientRect();
  return (event.clientX - box.left) / box.width;
}

buttons.forEach((button, index) => button.addEventListener("click", () => show(index + 1)));
graph.addEventListener("click", (event) => show(Math.round(across(event) * buttons.length)));
for (const board of document.querySelectorAll("figure svg")) {
  board.addEventListener("click", (event) => show(current + (across(event) < 0.5 ? -1 : 1)));
}
for (const button of document.querySelectorAll("nav button")) {
  button.addEventListener("click", () => show(current + Number(button.dataset.step)));
}
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -99, End: 99 }[event.key];
  if (step && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(current + step);
  }
});
show(Number(document.body.dataset.first));
