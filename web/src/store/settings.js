// The choices that more than one part of the page reads.

import { Slot } from "./slot.js";

/** `level` is 0 for two people at one screen. `side` may be `random`. `usualRules` are for an opened game that names none. */
export const settings = new Slot("settings", {
  notation: "names",
  theme: "",
  rules: "standard",
  usualRules: "standard",
  showsEngine: true,
  level: 2,
  side: "x",
});
