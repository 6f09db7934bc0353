/** @import {GameRecord} from "./api.js" */
/** @import {Seating} from "./table.js" */
import { ask } from "./api.js";

/**
 * @typedef {object} TabState All that a tab shows.
 * @property {GameRecord} record
 * @property {Seating} seating
 * @property {number} [place] The node on the board.
 * @property {string} [id] Of the game's last version among the recent games.
 * @property {string} [launch] What spar play had been started with.
 */

const storageKey = "spar";

/** Keeps a tab's game: in the tab for a reload, and among the server's recent games for good. */
export class Keeper {
  /** @type {string | undefined} The game's ID among the recent ones. */
  id;
  /** @type {TabState | undefined} */
  #state;
  /** What the server has, as JSON. */
  #kept = "";
  /** @type {Promise<Error | undefined>} One request at a time, since each replaces the last one's file. */
  #queue = Promise.resolve(undefined);

  /** @param {string} launch */
  constructor(launch) {
    this.launch = launch;
  }

  /** @returns {TabState | undefined} What the tab held before it was reloaded. */
  static recall() {
    try {
      return JSON.parse(sessionStorage.getItem(storageKey)) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** @param {string} [id] That of the game that now comes onto the board. */
  turnTo(id) {
    this.id = id;
    this.#kept = "";
    this.#state = undefined;
  }

  /**
   * @param {TabState} state
   * @returns {Promise<Error | undefined>} Why the server has not kept it.
   */
  keep(state) {
    this.#state = state;
    this.#remember();
    return this.settle();
  }

  /** @returns {Promise<Error | undefined>} Why the server lacks the game as it now stands. */
  settle() {
    return (this.#queue = this.#queue.then(() => this.send()));
  }

  /** @returns {Promise<Error | undefined>} As `settle`, but out of turn, for a tab that is closing. */
  async send() {
    if (!this.#state || !isWorthKeeping(this.#state.record)) return undefined;
    const { record, seating: { players, analysing, flipped } } = this.#state;
    const game = { record, seating: { players, analysing, flipped } }, text = JSON.stringify(game);
    if (text === this.#kept) return undefined;
    this.#kept = text;
    try {
      this.id = await ask("keep", { ...game, id: this.id });
      this.#remember();
      return undefined;
    } catch (error) {
      this.#kept = "";
      return error;
    }
  }

  #remember() {
    try {
      sessionStorage.setItem(storageKey, JSON.stringify({ ...this.#state, id: this.id, launch: this.launch }));
    } catch {
      // A browser may forbid storage. The recent games still have it.
    }
  }
}

/**
 * @param {GameRecord} record
 * @returns {boolean} Whether it holds more than a start and the engine's first move.
 */
export function isWorthKeeping({ pasted, nodes, movers }) {
  return pasted || nodes.length > (movers.flat().some(Boolean) ? 2 : 1);
}
