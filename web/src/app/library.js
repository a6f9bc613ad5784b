// Asking the Rust library, which alone knows the rules and the notations. See `src/board`.

import { LOST, openChannel } from "../host/channel.js";

/** @typedef {import("../view/board.js").BoardState} BoardState */
/**
 * @typedef {object} Position
 * @property {string} fen
 * @property {BoardState} board
 * @property {string} status
 * @property {string} number `12.` or `12...`, for the next move.
 * @property {string | null} result
 * @property {[number, number][]} moves Each legal move, and the boards that it sends to.
 */
/** @typedef {[string | null, string | null]} Players */
/** @typedef {{ rules: string, labels: import("../view/board.js").Labels, players: Players, nodes: [number, Position][] }} TreeReply */
/** @typedef {{ pv: number[], wdl: number[], chance: number, score: string, is_proven: boolean }} Line */
/** @typedef {{ depth: number, nodes: number, time_ms: number, lines: Line[] }} Analysis */
/** @typedef {{ judgement: string, symbol: string, text: string, best: number, chances: number[] }} MoveNote */
/** @typedef {{ moves: MoveNote[], decision: string, accuracy: string[], errors: number[][] }} Review */
/** @typedef {[number, number][]} Moves Each move of a tree: the node that it is played at, and its square. */
/**
 * Each request's own fields, and its reply.
 * @typedef {object} Requests
 * @property {[{}, null]} stop
 * @property {[{}, null]} prepare
 * @property {[{ moves: Moves }, TreeReply]} expand
 * @property {[{ square: number }, Position]} play
 * @property {[{ cells: string, side: string, last: number | null }, Position]} setup
 * @property {[{ text: string, pick?: number }, TreeReply | { titles: string[] }]} read
 * @property {[{ moves: Moves, node: number, players: Players }, { pgn: string, link: string, picture: string }]} write
 * @property {[{ time_ms: number }, Analysis]} analyse
 * @property {[{ level: number, seed: number }, { square: number | null }]} choose
 * @property {[{ square: number }, MoveNote]} judge
 * @property {[{ squares: number[], time_ms: number }, Review]} review
 */
/** @typedef {{ rules: string, notation: string, fen?: string }} Subject */

/** The engine cannot be reached. */
export class Lost extends Error {
  message = LOST;
}

/** One conversation, whose requests are answered in order. */
export class Session {
  /** @type {Map<number, { resolve(reply: any): void, reject(error: Error): void, onProgress?: (reply: any) => void }>} */
  #waiting = new Map();
  #nextId = 0;
  isOpen = false;

  /** @param {(isOpen: boolean) => void} onState */
  constructor(onState) {
    this.send = openChannel({
      onMessage: (text) => this.#receive(JSON.parse(text)),
      onState: (isOpen) => {
        this.isOpen = isOpen;
        for (const { reject } of this.#waiting.values()) reject(new Lost());
        this.#waiting.clear();
        onState(isOpen);
      },
    });
  }

  get isBusy() {
    return this.#waiting.size > 0;
  }

  /**
   * @template {keyof Requests} K
   * @param {K} type
   * @param {Subject & Requests[K][0]} fields
   * @param {(progress: Requests[K][1]) => void} [onProgress]
   * @returns {Promise<Requests[K][1]>}
   */
  ask(type, fields, onProgress) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) return reject(new Lost());
      const id = this.#nextId++;
      this.#waiting.set(id, { resolve, reject, onProgress });
      this.send(JSON.stringify({ ...fields, id, type }));
    });
  }

  /** @param {{ id: number, progress?: unknown, reply?: unknown, error?: string }} message */
  #receive({ id, progress, reply, error }) {
    const request = this.#waiting.get(id);
    if (progress) return request?.onProgress?.(progress);
    this.#waiting.delete(id);
    if (error) request?.reject(new Error(error));
    else request?.resolve(reply);
  }
}
