// Small pieces of English.

/** @type {Record<string, string>} */
export const RESULTS = { x: "1–0", o: "0–1", draw: "½–½" };

/**
 * `1 move`, `2 moves`
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} square Such as `e5`, whatever the notation. */
export function nameOfSquare(square) {
  return "abcdefghi"[square % 9] + (1 + Math.floor(square / 9));
}

/** @param {unknown} error What it says, to go within a sentence. */
export function causeOf(error) {
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, "");
}

/** @param {string} words A square's name at their start stays as it is. */
export function capitalised(words) {
  return /^[a-i]\d/.test(words) ? words : words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string} words */
export function sentence(words) {
  return `${capitalised(words)}.`;
}
