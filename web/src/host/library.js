// Asking the Rust library, which alone knows the rules and the notations. See `src/page`.

import { LOST, openChannel } from "./channel.js";

/** @import { Answer, ErrorKind, Reply, Request } from "../messages.js" */
/** @import * as messages from "../messages.js" */

/** @typedef {{ rules?: string, fen?: string | null }} Subject */
/**
 * The reply to each type of request.
 * @typedef {object} Replies
 * @property {null} stop
 * @property {null} prepare
 * @property {messages.Positions} expand
 * @property {messages.Positions} line
 * @property {messages.PositionReply} setup
 * @property {messages.Found} read
 * @property {Extract<Reply, { checked: unknown }>} check
 * @property {{ pgn: string }} write
 * @property {Extract<Reply, { link: unknown }>} share
 * @property {Extract<Reply, { next: unknown }>} follow
 * @property {messages.Analysis} analyse
 * @property {{ square: number | null }} choose
 * @property {messages.Hint | null} hint
 * @property {messages.Note} judge
 * @property {messages.ReviewReply} review
 * @property {messages.Opening} book
 * @property {messages.Collection} puzzles
 * @property {messages.Collection} mistakes
 * @property {messages.Attempt | null} attempt
 * @property {{ square: number | null }} solution
 */

/** The library has refused a request. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {ErrorKind} kind
   */
  constructor(message, kind) {
    super(message);
    this.kind = kind;
  }
}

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

  /**
   * @param {"library" | "engine" | "glance"} role
   * @param {() => string} notation
   * @param {Omit<import("./channel.js").Listener, "onMessage">} listener
   */
  constructor(role, notation, { onState, onLoading }) {
    this.notation = notation;
    this.send = openChannel(role, {
      onMessage: (text) => this.#receive(JSON.parse(text)),
      onLoading,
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
   * @template {Request["type"]} K
   * @param {K} type
   * @param {Subject & Omit<Extract<Request, { type: K }>, "type">} fields
   * @param {(progress: Replies[K]) => void} [onProgress]
   * @returns {Promise<Replies[K]>}
   */
  ask(type, fields, onProgress) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) return reject(new Lost());
      const id = this.#nextId++;
      this.#waiting.set(id, { resolve, reject, onProgress });
      this.send({ rules: "standard", notation: this.notation(), ...fields, id, type });
    });
  }

  /** @param {Answer & { id: number }} answer */
  #receive(answer) {
    const request = this.#waiting.get(answer.id);
    if ("progress" in answer) return request?.onProgress?.(answer.progress);
    this.#waiting.delete(answer.id);
    if ("error" in answer) request?.reject(new Refusal(answer.error, answer.kind));
    else request?.resolve(answer.reply);
  }
}
