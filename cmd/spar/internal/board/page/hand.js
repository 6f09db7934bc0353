/** @import {Move} from "./api.js" */
import { byId } from "./dom.js";

/**
 * @typedef {object} Referee What a hand asks of the page.
 * @property {(square: number) => Move[]} movesFrom
 * @property {(square: number) => boolean} mayMove Whether that square's piece is the user's to move now.
 * @property {(from: number, to: number, dragged: boolean) => void} attempt
 * @property {(square: number) => void} picked
 */

/** Turns clicks, drags, touches and keys on the board and the pieces in hand into attempts to move. */
export class Hand {
  /** @type {Board} */
  board;
  /** @type {number | undefined} */
  #held;
  /** @type {string | undefined} The held piece's. */
  #letter;
  /** @type {{from: number, again: boolean, moved: boolean, x: number, y: number, last?: PointerEvent} | undefined} */
  #drag;
  #cursor = 0;

  /**
   * @param {SVGSVGElement} svg
   * @param {Referee} referee
   */
  constructor(svg, referee) {
    this.referee = referee;
    svg.onpointerdown = (event) => event.isPrimary && event.button === 0 && this.#press(event);
    svg.onpointermove = (event) => event.isPrimary && this.#pull(event);
    svg.onpointerup = (event) => event.isPrimary && this.#drop(this.board.squareUnder(event));
    svg.onpointercancel = () => this.#drop();
    // A tap's click comes late, and would press a button of the dialog that the tap opened.
    svg.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    svg.onkeydown = (event) => this.#type(event);
    // A click leaves the arrow keys to the list of moves.
    svg.onmousedown = (event) => (event.preventDefault(), document.activeElement.blur());
    svg.addEventListener("focus", () => this.#point(this.#cursor));
    svg.addEventListener("blur", () => this.board.point());
  }

  /** @param {number} [square] The piece to hold, or none. */
  hold(square) {
    if (square === undefined) this.#drop();
    this.#held = square;
    this.#letter = this.board.letterOn(square);
    this.mark();
  }

  /** Goes on holding or dragging a piece on a board that was drawn anew, unless the piece has gone. */
  follow() {
    this.hold(this.board.letterOn(this.#held) === this.#letter ? this.#held : undefined);
    if (this.#drag?.last) this.#pull(this.#drag.last);
  }

  /** Draws what the held piece can do. */
  mark() {
    const held = this.#held;
    if (held === undefined) this.board.pick();
    else this.board.pick(held, this.referee.movesFrom(held), !this.referee.mayMove(held));
  }

  /** @param {number} square */
  #choose(square) {
    const from = this.#held, { referee } = this;
    const trying = from !== undefined && from !== square && referee.mayMove(from);
    const moves = trying ? referee.movesFrom(from) : [];
    const legal = moves.some(({ target }) => target === square);
    // The victim of a jump is not where it lands. The page says so, and the jumper stays in hand.
    if (!legal && moves.some(({ victim }) => victim === square)) {
      referee.attempt(from, square, false);
      return;
    }
    const picking = !legal && Boolean(this.board.letterOn(square));
    this.hold(picking ? square : undefined);
    if (picking) referee.picked(square);
    if (legal || (trying && !referee.mayMove(square))) referee.attempt(from, square, false);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.board?.squareUnder(event), again = square === this.#held;
    if (square === undefined) return;
    this.#choose(square);
    if (this.#held !== square) return;
    this.#drag = { from: square, again, moved: false, x: event.clientX, y: event.clientY };
    this.board.svg.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #pull(event) {
    const drag = this.#drag, tremblePixels = 5;
    if (!drag || !(drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > tremblePixels)) return;
    drag.last = event;
    this.board.carry(drag.from, event);
    this.board.point(this.board.squareUnder(event));
  }

  /** @param {number} [square] */
  #drop(square) {
    if (!this.#drag) return;
    const { from, again, moved } = this.#drag;
    this.#drag = undefined;
    this.board.carry(from);
    this.board.point();
    if (square === from && again && !moved) this.hold();
    else if (square !== from && square !== undefined && moved) this.referee.attempt(from, square, true);
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const picks = event.key === "Enter" || event.key === " ";
    if (way) this.#point(this.board.places.beside(this.#cursor, ...way));
    else if (event.key === "Escape" || (picks && this.#held === this.#cursor)) this.hold();
    else if (picks) this.#choose(this.#cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {number} square */
  #point(square) {
    this.#cursor = Math.min(square, this.board.places.corners.length - 1);
    this.board.point(this.#cursor);
    byId("spoken").textContent = this.board.describe(this.#cursor);
  }
}
