// The engine does one job at a time: whichever the part on show wants now.

/**
 * It runs for as long as a job with its `key` is wanted.
 * @typedef {{ key: string, run(signal: AbortSignal): Promise<unknown> }} Job
 */

export class Jobs {
  #key = "";
  #control = new AbortController();
  /** @type {Promise<unknown>} */
  #running = Promise.resolve();

  /**
   * @param {import("../host/library.js").Session} engine
   * @param {(error: unknown) => void} onError
   */
  constructor(engine, onError) {
    this.engine = engine;
    this.onError = onError;
  }

  /** @param {Job | null} job */
  want(job) {
    if ((job?.key ?? "") === this.#key) return;
    this.#control.abort();
    if (this.engine.isBusy) this.engine.ask("stop", {}).catch(() => {});
    this.#key = job?.key ?? "";
    this.#control = new AbortController();
    const { signal } = this.#control;
    this.#running = this.#running.then(() => signal.aborted || job?.run(signal)).catch(this.onError);
  }
}

/**
 * Waits, but no longer than the job is wanted.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export function pause(milliseconds, signal) {
  return new Promise((done) => {
    setTimeout(done, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", done, { once: true });
  });
}
