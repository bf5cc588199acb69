// Follows the server's status, and sends it changes in the order in which they were made.

import { Unavailable, fetchJson, isLive } from "./source.js";

/** @typedef {{ do: string, name?: string, typed?: string }} Change */

const RETRY_MILLISECONDS = 1000;
const LONGEST_CLICK_MILLISECONDS = 1500;

export class Connection {
  /** The newest, unless the server has stopped. @type {import("./source.js").Status | null} */
  status = null;
  /** @type {{ change: Change }[]} */
  unsent = [];
  /** Settles when the status shows every change so far. @type {Promise<string | null>} */
  allShown = Promise.resolve(null);
  news = new EventTarget();
  /** Settles when the mouse button is up. @type {Promise<unknown>} */
  press = Promise.resolve();

  constructor() {
    // Pressing a button hands in what was typed. If the answer moved that button before its release, the click would be lost.
    addEventListener("pointerdown", ({ target }) => {
      if (/** @type {Element} */ (target).closest("#picture, select, [type=range]")) return;
      this.press = new Promise((resolve) => {
        addEventListener("pointerup", () => setTimeout(resolve), { once: true });
        setTimeout(resolve, LONGEST_CLICK_MILLISECONDS);
      });
    });
  }

  /** @param {(status: import("./source.js").Status | null) => void} onStatus */
  async follow(onStatus) {
    let waiting = new AbortController();
    document.addEventListener("visibilitychange", () => waiting.abort());
    do {
      waiting = new AbortController();
      // A browser has six connections for all its tabs, so those in the background must not hold one.
      const { signal } = waiting;
      const after = document.hidden ? 0 : (this.status?.version ?? 0);
      const status = await fetchJson("status", { after }, { signal }).catch(() => null);
      if (signal.aborted) continue;
      await this.press;
      this.status = status;
      onStatus(status);
      this.news.dispatchEvent(new Event("status"));
      if (status && !document.hidden) continue;
      await new Promise((resolve) => {
        setTimeout(resolve, RETRY_MILLISECONDS);
        signal.onabort = resolve;
      });
    } while (isLive || !this.status);
  }

  /** Gives why it was refused, if it was, once the status shows the outcome. @param {Change} change */
  send(change) {
    const last = this.unsent.at(-1);
    // A slider can move faster than the server answers.
    if (change.do === "setParam" && last?.change.do === change.do && last.change.name === change.name) {
      last.change = change;
    } else {
      this.unsent.push({ change });
      this.allShown = this.allShown.then(() => this.post(this.unsent.shift()?.change));
    }
    return this.allShown;
  }

  /** @param {Change | undefined} change @returns {Promise<string | null>} */
  async post(change) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(change) };
    try {
      const { version, refusal } = await fetchJson("settings", {}, request);
      while (this.status && this.status.version < version) {
        await new Promise((resolve) => this.news.addEventListener("status", resolve, { once: true }));
      }
      return refusal;
    } catch (error) {
      return error instanceof Unavailable ? "psm has stopped" : String(error);
    }
  }
}
