/** @import {GameRecord, Move, Question} from "./api.js" */

/**
 * @typedef {object} GameNode A position in a game. Its first child continues its line.
 * @property {Ply} ply
 * @property {GameNode} [parent]
 * @property {GameNode[]} children
 * @property {string} uci
 * @property {string} [preface]
 * @property {string} [comment]
 * @property {number[]} [nags]
 * @property {boolean} [given] Whether it came with a pasted game, and so goes only if the user deletes it.
 */

const nullMove = "0000";

/** A tree of moves, and the place in it that is on the board. */
export class Game {
  /** @type {Omit<GameRecord, "nodes" | "last">} */
  facts;
  /** @type {GameNode} */
  root;
  /** @type {GameNode} The end of the main line. What follows it is analysis. */
  last;
  /** @type {GameNode} */
  now;

  /**
   * @param {GameRecord} record
   * @param {string} id Of its variant.
   * @param {Ply[]} plies By node.
   * @param {number} [place] The node to show; by default the main line's last.
   */
  constructor({ nodes, last, ...facts }, id, plies, place) {
    this.facts = facts;
    this.id = id;
    /** @type {GameNode[]} */
    const made = [];
    nodes.forEach((node, index) => {
      made.push({ ...node, parent: made[node.parent], ply: plies[index], children: [] });
      made[index].parent?.children.push(made[index]);
    });
    this.root = made[0];
    this.last = made[last];
    this.now = made[place] ?? this.last;
  }

  /** @returns {{record: GameRecord, place: number}} */
  pack() {
    const order = this.tree(this.root), indexes = new Map(order.map((node, index) => [node, index]));
    const nodes = order.map(({ parent, uci, preface, comment, nags, given }) =>
      ({ parent: indexes.get(parent) ?? 0, uci, preface, comment, nags, given }));
    return { record: { ...this.facts, nodes, last: indexes.get(this.last) }, place: indexes.get(this.now) };
  }

  /**
   * @param {GameNode} top
   * @returns {GameNode[]} It and all that follows it, each after its parent.
   */
  tree(top) {
    const order = [top];
    for (const node of order) order.push(...node.children);
    return order;
  }

  /**
   * @param {GameNode} [end]
   * @returns {GameNode[]} The moves that lead to it; by default to the board's position.
   */
  path(end = this.now) {
    const path = [];
    for (let node = end; node.parent; node = node.parent) path.push(node);
    return path.reverse();
  }

  /** @returns {Question} */
  question() {
    const { fen, result } = this.facts, ending = this.now === this.last ? { result, termination: this.tag("Termination") } : {};
    return { variant: this.id, fen, moves: this.path().map(({ uci }) => uci), ...ending };
  }

  /**
   * @param {GameNode} node
   * @returns {GameNode} The last of its line.
   */
  end(node) {
    while (node.children.length > 0) {
      node = node.children[0];
      if (node === this.last) break;
    }
    return node;
  }

  /** @type {(name: string) => string | undefined} */
  tag = (name) => this.facts.tags.find(({ Name }) => Name.toLowerCase() === name.toLowerCase())?.Value;

  /** @returns {boolean} Whether the board's position ends the game by a resignation that was made here. */
  hasResigned() {
    const { facts, root, now, last } = this;
    return now === last && facts.result !== "*" && this.tag("Termination") === "resignation" && (!root.given || facts.resignedHere);
  }

  /**
   * @param {Move} move
   * @param {{side: number, level: number}} [mover] Who makes it in play. Without one it is analysis.
   */
  play(move, mover) {
    const from = this.now, { facts } = this;
    if (!from.children.some(({ uci }) => uci === move.uci)) from.children.push({ uci: move.uci, ply: move, parent: from, children: [] });
    this.now = from.children.find(({ uci }) => uci === move.uci);
    if (from === this.last && from === this.root) {
      this.last = this.now; // a game without moves has nothing to hang a variation on
    } else if (mover ? this.#mayBeMainLine() : from === this.last && !from.given && facts.result === "*") {
      this.#makeMainLine();
    }
    if (mover) facts.movers[mover.side] = [...new Set(facts.movers[mover.side]).add(mover.level)];
  }

  /** Steps back, and forgets the move unless it was pasted or others hang on it. */
  takeBack() {
    if (this.now.given || this.now.children.length > 0) this.now = this.now.parent;
    else this.delete();
  }

  /** Forgets the board's move, and all that follows it. */
  delete() {
    const gone = this.now, cutsMainLine = this.path(this.last).includes(gone);
    this.now = gone.parent;
    this.now.children = this.now.children.filter((other) => other !== gone);
    if (!cutsMainLine) return;
    this.last = this.now === this.root ? this.end(this.root) : this.now;
    if (gone.given || !this.root.given || this.facts.resignedHere) this.conclude("*");
    if (this.root.children.length === 0) this.facts.movers = [[], []];
  }

  /**
   * Gives the main line a result that the rules did not.
   * @param {string} result
   * @param {string} [termination]
   */
  conclude(result, termination) {
    const tags = this.facts.tags.filter(({ Name }) => Name.toLowerCase() !== "termination");
    if (termination) tags.push({ Name: "Termination", Value: termination });
    Object.assign(this.facts, { result, tags, resignedHere: termination === "resignation" });
  }

  /** @returns {boolean} Whether play may go on from the board's position as the main line. A pasted one only grows. */
  #mayBeMainLine() {
    const path = this.path(), main = this.path(this.last);
    if (main.includes(this.now) || path.some(({ uci }) => uci === nullMove)) return false;
    if (!this.root.given) return true;
    return this.facts.result === "*" && main.every((node, ply) => !node.given || node === path[ply]);
  }

  #makeMainLine() {
    for (const node of this.path()) node.parent.children = [node, ...node.parent.children.filter((other) => other !== node)];
    this.last = this.now;
    this.conclude("*");
  }
}
