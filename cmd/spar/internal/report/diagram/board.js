/**
 * @typedef {object} Layout What a game's board looks like. A square is rank * files + file, from a1.
 * @property {number} files
 * @property {number} ranks
 * @property {"chess" | "shogi" | "xiangqi"} style
 * @property {number[]} [palaces] Their centres.
 * @property {number} [bank] The ranks below a river that runs between ranks.
 * @property {[string, string]} sides The players' names.
 * @property {string[]} terrain By square: "river", "goal" or "".
 * @property {[string, string]} armies The colours of the first and the second player.
 * @property {Object<string, {name: string, rule: string, royal: boolean}>} pieces By capital letter.
 * @property {string[]} order Their letters, from the royal piece down.
 * @property {string[]} [hands] The letter of each place in a hand.
 *
 * @typedef {{from: number, to: number}} Step The way that one piece goes, between two Places.
 *
 * @typedef {object} Path What a move does.
 * @property {Step[]} [steps] The mover's, then that of a piece that moves with it.
 * @property {number} [victim] The square of a piece that it takes.
 * @property {string} [taken] That piece's letter.
 * @property {{square: number, letter: string}[]} [blast] All that it blows up.
 *
 * @typedef {Path & {fen: string, move?: string, story?: string, lead?: string, alarms?: number[],
 *   held?: Object<string, number>, checks?: [string, string]}} Ply
 * A position and the move that led to it.
 *
 * @typedef {Path & {target: number}} Choice A move, and the square that is picked to make it.
 */

/** Draws positions into an SVG element, 100 units to a square. It knows no rules, and nothing of the page around it. */
class Board {
  /** @type {Map<number, SVGElement>} */
  #pieces = new Map();
  /** @type {Object<string, number>} The pieces in hand, by letter. */
  #held = {};
  /** @type {Object<string, SVGElement>} From the bottom up. */
  #layers = {};

  /**
   * @param {SVGSVGElement} svg
   * @param {Layout} layout
   * @param {boolean} [flipped] Whether the second player sits at the bottom.
   */
  constructor(svg, layout, flipped = false) {
    this.svg = svg;
    this.layout = layout;
    this.flipped = flipped;
    this.places = new Places(layout, flipped);
    svg.classList.add("board");
    svg.dataset.style = layout.style;
    svg.setAttribute("viewBox", `0 0 ${this.places.width} ${this.places.height}`);
    svg.replaceChildren();
    for (const name of ["ground", "last", "picked", "coordinates", "pieces", "trail", "choices", "advice", "cursor", "hand"]) {
      this.#layers[name] = addShape(svg, "g", { class: name });
    }
    addGround(this.#layers, layout, this.places, this.#at);
  }

  /**
   * @param {Ply} ply
   * @param {boolean} [slide] Whether the move is seen to happen.
   */
  show({ fen, steps = [], victim, taken, blast = [], held = {}, alarms = [] }, slide = false) {
    const [last, pieces, trail] = this.#clear("last", "pieces", "trail", "hand");
    for (const square of new Set(steps.flatMap(({ from, to }) => [from, to]))) this.#tile(last, square, "moved");
    for (const square of alarms) addShape(this.#at(last, square), "path", { class: "alarm", d: Board.#burst });

    this.#pieces.clear();
    this.#setUp(pieces, fen);
    this.#fillHands(pieces, held);

    // Two marked squares tell an ordinary move, but not a jump or a swap.
    const jumped = taken && blast.length === 0 && victim !== steps[0].to;
    if (jumped) {
      this.#addPiece(this.#at(last, victim), taken).classList.add("taken");
      this.#cross(trail, victim);
    }
    if (blast.length > 0) this.#explode(last, steps[0], blast);
    if (jumped || steps.length > 1) steps.forEach((step) => this.#arrow(trail, step, steps.length > 1));
    if (slide && !matchMedia("(prefers-reduced-motion: reduce)").matches) steps.forEach((step) => this.#slide(step));
  }

  /**
   * Marks a picked piece and where it can go.
   * @param {number} [square]
   * @param {Choice[]} [choices]
   * @param {boolean} [idle] Whether they only show what it could do, as it cannot be moved now.
   */
  pick(square, choices = [], idle = false) {
    const [picked, layer] = this.#clear("picked", "choices");
    layer.classList.toggle("idle", idle);
    if (square !== undefined) this.#tile(picked, square, idle ? "looked-at" : "held");
    for (const { target, victim, steps } of new Map(choices.map((choice) => [choice.target, choice])).values()) {
      const mark = this.#at(layer, target);
      if (steps.length > 1) {
        addShape(mark, "rect", { class: "ring", x: 5, y: 5, width: 90, height: 90, rx: 14 });
        addShape(mark, "circle", { class: "badge", cx: 76, cy: 24, r: 21 });
        addShape(mark, "path", { class: "swap", d: "M65 18h22l-6-6M87 30H65l6 6" });
      } else if (victim === undefined) {
        addShape(mark, "circle", { class: "dot", cx: 50, cy: 50, r: 14 });
      } else if (victim === target) {
        addShape(mark, "circle", { class: "ring capture", cx: 50, cy: 50, r: 45 });
      } else {
        addShape(mark, "circle", { class: "dot capture", cx: 50, cy: 50, r: 12 });
        addShape(mark, "circle", { class: "ring capture", cx: 50, cy: 50, r: 23 });
        this.#hop(layer, victim, target);
      }
    }
    const jumps = choices.filter(({ target, victim }) => victim !== undefined && victim !== target);
    for (const victim of new Set(jumps.map(({ victim }) => victim))) this.#cross(layer, victim);
  }

  /** @param {Path} [path] A move to suggest, or none. */
  advise({ steps = [], victim } = {}) {
    const [advice] = this.#clear("advice");
    steps.forEach((step) => this.#arrow(advice, step, steps.length > 1));
    if (victim !== undefined && victim !== steps[0].to) this.#cross(advice, victim);
  }

  /** @param {number} [square] The one that the keyboard or a dragged piece is on, or none. */
  point(square) {
    const [cursor] = this.#clear("cursor");
    if (square !== undefined) addShape(this.#at(cursor, square), "rect", { x: 4, y: 4, width: 92, height: 92, rx: 6 });
  }

  /**
   * Holds a square's piece under the pointer, or without an event puts it back.
   * @param {number} square
   * @param {MouseEvent} [event]
   */
  carry(square, event) {
    const [hand] = this.#clear("hand"), piece = this.#pieces.get(square);
    piece?.classList.toggle("lifted", Boolean(event));
    if (!event || !piece) return;
    const { x, y } = this.#pointOf(event);
    this.#addPiece(hand, piece.dataset.letter).setAttribute("transform", `translate(${x - 60} ${y - 60}) scale(1.2)`);
  }

  /**
   * @param {MouseEvent} event
   * @returns {number | undefined}
   */
  squareUnder(event) {
    return this.places.at(this.#pointOf(event));
  }

  /** @type {(square: number) => string | undefined} */
  letterOn = (square) => this.#pieces.get(square)?.dataset.letter;

  /** @type {(place: number) => string} What is there, for those who cannot see it. */
  describe = (place) => {
    const { layout, places } = this, letter = places.letters[place] ?? this.letterOn(place);
    const piece = letter ? `${layout.sides[sideOf(letter)]}'s ${layout.pieces[letter.toUpperCase()].name}` : "empty";
    return places.isInHand(place) ? `${piece}, ${this.#held[letter] ?? "none"} in hand` : `${places.nameOf(place)}, ${piece}`;
  };

  /** A star, so that an alarm is told by its shape as well as its colour. */
  static #burst = "M" + Array.from({ length: 24 }, (_, i) => {
    const radius = i % 2 ? 38 : 50, angle = (i * Math.PI) / 12;
    return `${50 + radius * Math.sin(angle)} ${50 + radius * Math.cos(angle)}`;
  }).join("L") + "z";

  /** @type {(...names: string[]) => SVGElement[]} */
  #clear = (...names) => names.map((name) => (this.#layers[name].replaceChildren(), this.#layers[name]));

  /** @type {(event: MouseEvent) => DOMPoint} */
  #pointOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());

  /** @type {(place: number) => {x: number, y: number}} */
  #corner = (place) => this.places.corners[place];

  /** @type {(parent: SVGElement, letter: string) => SVGElement} */
  #addPiece = (parent, letter) => addPiece(parent, this.layout, letter, this.flipped);

  /** @type {(layer: SVGElement, square: number) => SVGElement} A group whose origin is the square's corner. */
  #at = (layer, square) => {
    const { x, y } = this.#corner(square);
    return addShape(layer, "g", { transform: `translate(${x} ${y})`, "data-square": this.places.nameOf(square) });
  };

  /** @type {(layer: SVGElement, square: number, kind: string) => SVGElement} */
  #tile = (layer, square, kind) => addShape(this.#at(layer, square), "rect", { width: 100, height: 100, class: `tile ${kind}` });

  /**
   * @param {SVGElement} layer
   * @param {string} fen
   */
  #setUp(layer, fen) {
    const { files, ranks } = this.layout;
    fen.split(/[ []/)[0].split("/").forEach((row, index) => {
      let square = (ranks - 1 - index) * files;
      for (const [, empty, letter, promoted] of row.matchAll(/(\d+)|(\+?[a-z])(~?)/gi)) {
        if (letter) this.#pieces.set(square, this.#addPiece(this.#at(layer, square), letter));
        if (promoted) addShape(this.#pieces.get(square), "circle", { class: "promoted", cx: 84, cy: 62, r: 9 });
        square += Number(empty ?? 1);
      }
    });
  }

  /**
   * @param {SVGElement} layer
   * @param {Object<string, number>} held
   */
  #fillHands(layer, held) {
    this.#held = held;
    this.places.letters.forEach((letter, place) => {
      const slot = this.#at(layer, place), piece = this.#addPiece(slot, letter);
      if (!held[letter]) {
        piece.classList.add("absent");
        return;
      }
      this.#pieces.set(place, piece);
      const count = addShape(slot, "g", { class: "count" });
      addShape(count, "circle", { cx: 80, cy: 79, r: 19 });
      addShape(count, "text", { x: 80, y: 79 }, held[letter]);
    });
  }

  /**
   * Leaves a burst where a capture landed, among the ghosts of what it blew up.
   * @param {SVGElement} layer
   * @param {Step} step
   * @param {Path["blast"]} blast
   */
  #explode(layer, { from, to }, blast) {
    const burst = addShape(this.#at(layer, to), "g", { transform: "translate(-30 -30) scale(1.6)" });
    addShape(burst, "path", { class: "blast", d: Board.#burst });
    for (const { square, letter } of blast.filter(({ square }) => square !== from)) {
      this.#addPiece(this.#at(layer, square), letter).classList.add("taken");
      this.#cross(layer, square);
    }
  }

  /**
   * @param {SVGElement} layer
   * @param {number} square
   */
  #cross(layer, square) {
    const mark = this.#at(layer, square);
    for (const kind of ["cross halo", "cross"]) addShape(mark, "path", { class: kind, d: "M32 34l36 36m0-36l-36 36" });
  }

  /**
   * Ties a jump's landing square to its victim.
   * @param {SVGElement} layer
   * @param {number} victim
   * @param {number} landing
   */
  #hop(layer, victim, landing) {
    const a = this.#corner(victim), b = this.#corner(landing);
    layer.prepend(addShape(layer, "path", { class: "hop", d: `M${a.x + 50} ${a.y + 50}L${b.x + 50} ${b.y + 50}` }));
  }

  /** @param {Step} step */
  #slide({ from, to }) {
    const a = this.#corner(from), b = this.#corner(to), piece = this.#pieces.get(to);
    if (!piece) return; // it has exploded
    this.#layers.pieces.append(piece.parentNode);
    piece.animate({ transform: [`translate(${a.x - b.x}px, ${a.y - b.y}px)`, "none"] }, { duration: 220, easing: "ease-out" });
  }

  /**
   * An arrow stops short of the middle of its square, where a piece may stand.
   * @param {SVGElement} layer
   * @param {Step} step
   * @param {boolean} paired Whether it keeps to one side, to make room for another that runs back.
   */
  #arrow(layer, { from, to }, paired) {
    if (from === to) return;
    const a = this.#corner(from), b = this.#corner(to), tail = paired ? 32 : 20;
    const tip = Math.hypot(b.x - a.x, b.y - a.y) - (layer === this.#layers.advice ? 8 : 34), neck = tip - 30;
    const degrees = (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI;
    const outline = [[tail, -6], [neck, -6], [neck, -18], [tip, 0], [neck, 18], [neck, 6], [tail, 6]];
    const transform = `translate(${a.x + 50} ${a.y + 50}) rotate(${degrees}) translate(0 ${paired ? 15 : 0})`;
    layer.prepend(addShape(layer, "polygon", { points: outline.join(" "), transform, class: "arrow" }));
  }
}
