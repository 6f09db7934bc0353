/**
 * Where each place is on the screen, 100 units to a square. The places are the squares, then
 * those of the first player's hand, then the second's. Each hand lies on its owner's side of the board.
 */
class Places {
  /** @type {{x: number, y: number}[]} By place. */
  corners = [];
  /** @type {string[]} By place: the letter of the piece that a hand keeps there. */
  letters = [];
  /** @type {{y: number, height: number}[]} The strip of each hand. */
  trays = [];

  /**
   * @param {Layout} layout
   * @param {boolean} flipped
   */
  constructor({ files, ranks, style, hands = [] }, flipped) {
    const gap = 10, rows = Math.ceil(hands.length / files), columns = Math.ceil(hands.length / rows);
    // Wedges and discs fill their squares, so the coordinates need a margin.
    this.margin = style === "chess" ? 0 : 28;
    this.files = files;
    this.squares = files * ranks;
    this.top = rows && 100 * rows + gap;
    this.width = 100 * files + this.margin;
    this.height = 100 * ranks + 2 * this.top + this.margin;
    for (let square = 0; square < this.squares; square++) {
      const seen = flipped ? this.squares - 1 - square : square;
      this.corners.push({ x: this.margin + 100 * (seen % files), y: this.top + 100 * (ranks - 1 - Math.floor(seen / files)) });
    }
    for (const side of rows ? [0, 1] : []) {
      const y = Boolean(side) === flipped ? this.height - 100 * rows : 0;
      this.trays.push({ y, height: 100 * rows });
      hands.forEach((letter, index) => {
        this.letters[this.corners.length] = side ? letter.toLowerCase() : letter;
        this.corners.push({ x: this.width / 2 - 50 * columns + 100 * (index % columns), y: y + 100 * Math.floor(index / columns) });
      });
    }
  }

  /** @type {(place: number) => boolean} */
  isInHand = (place) => place >= this.squares;

  /** @type {(place: number) => string} As a move's text begins: "e4", or "P@" in a hand. */
  nameOf = (place) => this.isInHand(place)
    ? `${this.letters[place]}@`
    : String.fromCharCode(97 + (place % this.files)) + (Math.floor(place / this.files) + 1);

  /**
   * @param {{x: number, y: number}} point
   * @returns {number | undefined}
   */
  at(point) {
    const place = this.corners.findIndex(({ x, y }) => point.x >= x && point.x < x + 100 && point.y >= y && point.y < y + 100);
    return place < 0 ? undefined : place;
  }

  /**
   * @param {number} place
   * @param {number} right
   * @param {number} down
   * @returns {number} The nearest place in that direction on the screen, or the same one at an edge.
   */
  beside(place, right, down) {
    const from = this.corners[place];
    const distances = this.corners.map(({ x, y }) => {
      const ahead = Math.sign(y - from.y) === down && (down !== 0 || Math.sign(x - from.x) === right);
      return ahead ? this.width * Math.abs(y - from.y) + Math.abs(x - from.x) : Infinity;
    });
    const least = Math.min(...distances);
    return least === Infinity ? place : distances.indexOf(least);
  }
}
