// Asking the Rust library, which alone knows the rules and the notations. See `src/page`.

import { LOST, openChannel } from "../host/channel.js";

/** @import { Analysis, Answer, ErrorKind, Message, MoveNote, PositionReply, Reply } from "../messages.js" */
/** @import { Request, ReviewReply, TreeReply } from "../messages.js" */

/** @typedef {Pick<Message, "rules" | "notation" | "fen">} Subject */
/**
 * The reply to each type of request.
 * @typedef {object} Replies
 * @property {null} stop
 * @property {null} prepare
 * @property {TreeReply} expand
 * @property {PositionReply} play
 * @property {PositionReply} setup
 * @property {TreeReply | Extract<Reply, { titles: unknown }>} read
 * @property {Extract<Reply, { pgn: unknown }>} write
 * @property {Analysis} analyse
 * @property {Extract<Reply, { square: unknown }>} choose
 * @property {MoveNote} judge
 * @property {ReviewReply} review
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
      this.send(JSON.stringify({ ...fields, id, type }));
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
