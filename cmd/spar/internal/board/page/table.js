/** @import {Move, Offer, Players, Setup, View} from "./api.js" */
/** @import {GameNode} from "./game.js" */
/** @import {Keeper, TabState} from "./keeper.js" */
import { analyse, ask, Silence } from "./api.js";
import { choosePromotion } from "./dialogs.js";
import { byId } from "./dom.js";
import { Game } from "./game.js";
import { Hand } from "./hand.js";
import { showBar, showButton, showFailure, showLines, showMoves, showNote, showSeats } from "./panels.js";

/**
 * @typedef {object} Seating How a game is being played.
 * @property {Players} players
 * @property {boolean} analysing Then people move both sides.
 * @property {boolean} flipped
 * @property {boolean} paused Then the engine waits to be told to play on.
 *
 * @typedef {{text: string, label?: string, act?: () => void}} Notice Words for a game's first moment, and perhaps a button.
 */

/** So that the engine's move is seen apart from the one before it. */
const leastThinkingMilliseconds = 450;

/** One game on the board, and all that happens to it. Every change ends in `refresh`. */
export class Table {
  /** @type {Game} */
  game;
  /** @type {Seating} */
  seating;
  /** @type {Offer} */
  offer;
  /** @type {Board} */
  board;
  /** @type {Guide} */
  #guide;
  /** @type {View | undefined} What the server says of the board's position, once it has. */
  #view;
  /** @type {Notice | undefined} It stays until the position changes. */
  #notice;
  /** Ends whatever was asked about the last position. */
  #asking = new AbortController();

  /**
   * @param {Setup} setup
   * @param {Keeper} keeper
   */
  constructor(setup, keeper) {
    this.setup = setup;
    this.keeper = keeper;
    this.hand = new Hand(byId("board"), {
      movesFrom: (square) => [...this.#view?.moves ?? [], ...this.#view?.waiting ?? []].filter(({ steps }) => steps[0].from === square),
      mayMove: (square) => this.#isUsersTurn() && this.#sideOn(square) === this.#view.turn,
      attempt: (from, to, dragged) => this.#attempt(from, to, dragged),
      picked: (square) => this.#picked(square),
    });
  }

  /**
   * @param {TabState} state
   * @param {Notice} [notice]
   */
  async open({ record, seating, place, id }, notice) {
    const { offer, layout, plies } = await ask("describe", record);
    await this.keeper.settle();
    this.keeper.turnTo(id);
    if (this.board) this.hand.hold();
    this.game = new Game(record, offer.id, plies, place);
    this.offer = offer;
    this.#notice = notice;
    this.seating = seating;
    this.#guide = new Guide(byId("guide"), layout);
    document.title = `${this.offer.title} · Spar`;
    byId("title").textContent = this.offer.title;
    byId("options").textContent = record.variant.replace(/^[^+]*/, "").replaceAll("+", " +");
    this.#lay(layout);
  }

  flip() {
    this.seating.flipped = !this.seating.flipped;
    this.#lay(this.board.layout);
  }

  /** @param {Partial<Seating>} change */
  reseat(change) {
    Object.assign(this.seating, change);
    this.refresh();
  }

  /** @param {GameNode} [node] */
  visit(node) {
    if (!node || node === this.game.now) return;
    const slide = node.parent === this.game.now;
    this.#moveOn();
    this.game.now = node;
    this.seating.paused = node.children.length > 0 || this.seating.players.every(Boolean);
    this.refresh(slide);
  }

  /** Takes back a resignation or a move, and against the engine its answer too. */
  undo() {
    const { game, seating: { players } } = this;
    if (!this.#canUndo()) return;
    this.#moveOn();
    if (game.hasResigned()) {
      game.conclude("*");
    } else {
      game.takeBack();
      if (this.#facesEngine()) game.takeBack();
    }
    this.reseat({ paused: players.every(Boolean) });
  }

  /** Deletes the board's move and all after it, and asks first if that is more than an undo. */
  delete() {
    const { game } = this, gone = game.tree(game.now);
    if (!game.now.parent) return;
    const what = gone.length > 1 ? `${game.now.ply.move} and all that follows it` : game.now.ply.move;
    if ((gone.length > 1 || game.now.given) && !confirm(`Delete ${what}?`)) return;
    this.#moveOn();
    game.delete();
    this.reseat({ paused: true });
  }

  resign() {
    if (!this.#view) return;
    this.#moveOn();
    const { players } = this.seating, loser = players.some(Boolean) ? players.indexOf(0) : this.#view.turn;
    this.game.conclude(loser ? "1-0" : "0-1", "resignation");
    this.refresh();
  }

  hint() {
    if (!this.#isUsersTurn() || byId("hint").disabled) return;
    byId("hint").disabled = true;
    this.say("Looking for a good move…");
    this.#inquire(async (signal) => {
      const move = await ask("move", { ...this.game.question(), level: this.setup.hintLevel }, signal);
      this.board.advise(move);
      this.say(`Try ${move.move}: ${move.story[0].toLowerCase()}${move.story.slice(1)}`);
      byId("hint").disabled = false;
    });
  }

  /** @param {string} text A move in SAN or coordinates, which is played or else explained. */
  try(text) {
    if (!this.#view) return;
    if (!this.#isUsersTurn()) {
      this.say(this.#isOver() ? "The game is over. Undo, or start a new one." : "It is Spar's turn.", true);
      return;
    }
    this.#inquire(async (signal) => {
      const { move, why } = await ask("try", { ...this.game.question(), try: text }, signal);
      if (move) this.#play(move);
      else this.say(why, true);
    });
  }

  /**
   * @param {string} text
   * @param {boolean} [alert]
   */
  say(text, alert = false) {
    if (this.#view) showNote(text, alert);
  }

  /** @param {Error} error That of a request. Nothing on the page may go on as if it had worked. */
  fail(error) {
    this.rest();
    this.#view = undefined;
    this.hand.mark();
    this.board.advise();
    showLines("No analysis.");
    byId("hint").disabled = byId("undo").disabled = byId("resign").disabled = true;
    showFailure(error, () => this.refresh());
  }

  /** Finds out whether the server has stopped, or come back, while the user was in another window. */
  checkServer() {
    if (!this.#view) this.refresh();
    else this.#inquire((signal) => ask("position", this.game.question(), signal));
  }

  /** Ends every search that the page has asked for. */
  rest() {
    this.#asking.abort();
    this.#asking = new AbortController();
  }

  /**
   * Draws the game, asks how it stands, and lets the engine move or analyse.
   * @param {boolean} [slide]
   */
  refresh(slide = false) {
    const { game, seating, board } = this;
    this.rest();
    this.#view = undefined;
    document.querySelector("main").ariaBusy = "true";
    board.show(game.now.ply, slide);
    this.hand.follow();
    board.advise();
    showMoves(game, (node) => this.visit(node));
    showLines("Thinking…");
    this.#showControls();
    const keeping = this.keeper.keep({ ...game.pack(), seating });

    this.#inquire(async (signal) => {
      this.#view = await ask("position", game.question(), signal);
      this.hand.mark();
      this.show();
      keeping.then((fault) => fault && !signal.aborted && this.#tellUnkept(fault));
      document.querySelector("main").ariaBusy = "false";
      if (seating.analysing) await this.#analyse(signal);
      else if (this.#isEnginesTurn() && !seating.paused) await this.#answer(signal);
    });
  }

  /** @param {Layout} layout */
  #lay(layout) {
    this.board = this.hand.board = new Board(byId("board"), layout, this.seating.flipped);
    document.body.style.setProperty("--shape", this.board.places.width / this.board.places.height);
    this.refresh();
  }

  /** @param {(signal: AbortSignal) => Promise<void>} task It is dropped if the position changes. */
  #inquire(task) {
    const { signal } = this.#asking;
    task(signal).catch((error) => signal.aborted || this.fail(error));
  }

  /** @param {Error} fault */
  #tellUnkept(fault) {
    if (fault instanceof Silence) this.fail(fault);
    else if (!this.#view?.warning) this.say(`This game is not among the recent ones, so save it. ${fault.message}`, true);
  }

  /** Drops what belonged to the position that the user is leaving. */
  #moveOn() {
    this.#notice = undefined;
    this.hand.hold();
  }

  /** @param {AbortSignal} signal */
  async #answer(signal) {
    const [move] = await Promise.all([
      ask("move", { ...this.game.question(), level: this.seating.players[this.#view.turn] }, signal),
      new Promise((done) => setTimeout(done, leastThinkingMilliseconds)),
    ]);
    signal.throwIfAborted();
    this.#play(move);
  }

  /** @param {AbortSignal} signal */
  async #analyse(signal) {
    const { moves, result } = this.#view;
    if (!moves) {
      showBar(this.board, { "1-0": Infinity, "0-1": -Infinity }[result] ?? 0, result);
      showLines("The game is over.");
      return;
    }
    /** @type {(uci: string) => Move} */
    const find = (uci) => moves.find((move) => move.uci === uci);
    await analyse(this.game.question(), signal, ({ depth, lines }) => {
      showBar(this.board, lines[0].centipawns, `${lines[0].score} for ${this.offer.sides[0]}`);
      showLines(`Depth ${depth} · scores for ${this.offer.sides[0]}`, lines, (uci) => this.#play(find(uci)));
      this.board.advise(find(lines[0].uci));
    });
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {boolean} dragged
   */
  async #attempt(from, to, dragged) {
    const view = this.#view, { nameOf, isInHand } = this.board.places;
    if (isInHand(to)) return;
    // A drop's text does not say whose piece it is.
    if (isInHand(from) && this.#isUsersTurn() && this.#sideOn(from) !== view.turn) {
      return this.say(`That piece is in ${this.offer.sides[1 - view.turn]}'s hand.`, true);
    }
    const moves = this.#isUsersTurn() ? view.moves.filter(({ steps, target }) => steps[0].from === from && target === to) : [];
    if (moves.length === 0) return this.try(nameOf(from) + nameOf(to));
    const move = moves.length === 1 ? moves[0] : await choosePromotion(this.board, moves);
    if (view !== this.#view) return;
    if (move) this.#play(move, !dragged);
    else this.hand.hold(from);
  }

  /**
   * @param {Move} move
   * @param {boolean} [slide]
   */
  #play(move, slide = true) {
    const { game, setup: { maxMoves } } = this;
    if (game.pack().record.nodes.length > maxMoves && !game.now.children.some(({ uci }) => uci === move.uci)) {
      byId("news").classList.remove("thinking");
      this.say(`The board holds at most ${maxMoves} moves, variations included.`, true);
      return;
    }
    const { analysing, players } = this.seating, side = this.#view.turn;
    if (this.#isEnginesTurn()) this.#notice = game.now.parent ? undefined : this.#notice;
    else this.#moveOn();
    game.play(move, analysing ? undefined : { side, level: players[side] });
    this.seating.paused = false;
    this.refresh(slide);
  }

  /** @param {number} square */
  #picked(square) {
    this.#guide.explain(this.board.letterOn(square));
    if (!this.#isUsersTurn()) return;
    const { moves, turn, warning } = this.#view;
    const stuck = this.#sideOn(square) === turn && !moves.some(({ steps }) => steps[0].from === square);
    if (stuck) this.say(`That piece has no legal move. ${warning}`, true);
    else this.#tell();
  }

  /** @type {(square: number) => number | undefined} */
  #sideOn = (square) => {
    const letter = this.board.letterOn(square);
    return letter && sideOf(letter);
  };

  /** @type {() => boolean} By the rules, or by the record. */
  #isOver = () => this.#view.result !== "*";

  /** @type {() => boolean} */
  #isEnginesTurn = () => !this.seating.analysing && !this.#isOver() && this.seating.players[this.#view.turn] > 0;

  /** @type {() => boolean} */
  #isUsersTurn = () => Boolean(this.#view?.moves) && (this.seating.analysing || (!this.#isOver() && !this.#isEnginesTurn()));

  /** @returns {boolean} Whether a person is to move against the engine. */
  #facesEngine() {
    const { players, analysing } = this.seating, { turn } = this.#view;
    return !analysing && !players[turn] && players[1 - turn] > 0;
  }

  /** @type {() => boolean} */
  #canUndo = () => Boolean(this.#view) && (this.game.hasResigned() || this.game.path().length >= (this.#facesEngine() ? 2 : 1));

  /** Says why the game is over, or what must be answered, or else what was just played. */
  #tell() {
    const { warning, ending } = this.#view, urgent = Boolean(warning) && !ending;
    const opening = this.#isUsersTurn() ? "Pick a piece to see where it can go." : "";
    const news = ending || warning || (this.#notice ? "" : this.game.now.ply.story ?? opening);
    this.say(`${news} ${this.#notice?.text ?? ""}`.trim(), urgent);
  }

  /** @returns {string} */
  #status() {
    const { paused } = this.seating, { turn, result } = this.#view, { sides } = this.offer;
    // Players need not claim a draw, so a record may go on past one.
    if (result === "1/2-1/2" && this.game.path(this.game.last).slice(0, -1).includes(this.game.now)) return "A draw could be claimed";
    if (this.#isOver()) return { "1-0": `${sides[0]} wins`, "0-1": `${sides[1]} wins` }[result] ?? "The game is drawn";
    if (this.#isEnginesTurn() && !paused) return "Spar is thinking";
    return this.#facesEngine() ? `Your move, as ${sides[turn]}` : `${sides[turn]} to move`;
  }

  /** Shows what the page knows without the server. */
  #showControls() {
    const { game: { now }, seating: { analysing } } = this;
    byId("play").ariaPressed = String(!analysing);
    byId("analyse").ariaPressed = String(analysing);
    byId("analysis").hidden = byId("bar").hidden = byId("delete").hidden = !analysing;
    byId("resign").hidden = analysing;
    byId("first").disabled = byId("back").disabled = byId("delete").disabled = !now.parent;
    byId("last").disabled = byId("forward").disabled = now.children.length === 0;
  }

  /** Says how the game stands, if the server has told. */
  show() {
    if (!this.#view) return;
    const { game, seating: { players, analysing, paused } } = this, waiting = this.#isEnginesTurn();
    byId("status").textContent = this.#status();
    this.#tell();
    byId("news").classList.toggle("over", this.#isOver());
    byId("news").classList.toggle("thinking", waiting && !paused);
    if (waiting && (paused || players.every(Boolean))) showButton(paused ? "Play on" : "Pause", () => this.reseat({ paused: !paused }));
    else showButton(this.#notice?.label, this.#notice?.act);
    byId("undo").disabled = !this.#canUndo();
    byId("hint").disabled = !this.#isUsersTurn();
    byId("resign").disabled = this.#isOver() || players.every(Boolean) || game.now !== game.last;
    showSeats(this.board, game, this.offer, analysing ? undefined : players, this.#view);
  }
}
