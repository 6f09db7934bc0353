/**
 * Appends an SVG element.
 * @param {Element} parent
 * @param {string} name
 * @param {Object<string, string | number>} [attributes]
 * @param {string} [text]
 * @returns {SVGElement}
 */
function addShape(parent, name, attributes = {}, text = "") {
  const shape = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

/** @type {(letter: string) => 0 | 1} The owner of a piece, by its letter in a FEN. */
const sideOf = (letter) => Number(letter !== letter.toUpperCase());

/**
 * @param {Layout} layout
 * @param {string} kind
 * @returns {string | undefined} A drawing that no other piece of the game has.
 */
function drawingOf({ pieces }, kind) {
  const { name } = pieces[kind], likeness = likenesses.get(name);
  if (kind.startsWith("+")) return undefined;
  return drawings.get(likeness && !Object.values(pieces).some((other) => other.name === likeness) ? likeness : name);
}

/**
 * @param {SVGElement} piece
 * @param {string} kind
 * @param {number} y
 */
function addLetter(piece, kind, y) {
  addShape(piece, "text", { x: 50, y, class: kind.startsWith("+") ? "spot turned" : "spot" }, kind);
}

/**
 * @param {SVGElement} piece
 * @param {string} kind
 */
function addTag(piece, kind) {
  const tag = addShape(piece, "g", { class: "tag" });
  addShape(tag, "circle", { class: "tag-disc", cx: 78, cy: 76, r: 20 });
  addShape(tag, "text", { x: 78, y: 76 }, kind);
}

/** @type {Object<string, (piece: SVGElement, look: {kind: string, name: string, drawing?: string, royal: boolean, opposite: boolean}) => void>} By style. */
const pieceMakers = {
  chess(piece, { kind, name, drawing, royal }) {
    if (drawing) {
      piece.innerHTML = drawing;
      if (lookalikes.has(name)) addTag(piece, kind);
      return;
    }
    if (royal) addShape(piece, "path", { d: "M33 26L29 6l12 7l9-10l9 10l12-7l-4 20z" });
    addShape(piece, "circle", { cx: 50, cy: 51, r: 35 });
    addShape(piece, "path", { d: "M25 91v-3q0-7 8-7h34q8 0 8 7v3z" });
    addLetter(piece, kind, 50);
  },
  // The wedge turns to point at the opponent, and its letter stays upright.
  shogi(piece, { kind, royal, opposite }) {
    const wedge = addShape(piece, "g", { transform: `rotate(${opposite ? 180 : 0} 50 50)` });
    addShape(wedge, "path", { class: "wedge", d: "M50 5l30 16l10 72H10l10-72z" });
    if (royal) addShape(piece, "path", { class: "spot", d: `M37 ${opposite ? 27 : 36}l-3-15l9 6l7-9l7 9l9-6l-3 15z` });
    addLetter(piece, kind, (opposite ? 44 : 57) + (royal ? 7 : 0));
  },
  xiangqi(piece, { kind, drawing }) {
    addShape(piece, "circle", { class: "disc", cx: 50, cy: 50, r: 45 });
    if (drawing) addShape(piece, "g", { class: "emblem", transform: "translate(13 13) scale(.74)" }).innerHTML = drawing;
    else addLetter(piece, kind, 50);
  },
};

/**
 * Draws a piece on the square from (0, 0) to (100, 100). One without a drawing bears its letter.
 * @param {Element} parent
 * @param {Layout} layout
 * @param {string} letter As in a FEN.
 * @param {boolean} [flipped] Whether the second player sits at the bottom.
 * @returns {SVGElement}
 */
function addPiece(parent, layout, letter, flipped = false) {
  const kind = letter.toUpperCase(), side = sideOf(letter);
  const piece = addShape(parent, "g", { class: `piece ${layout.armies[side]} ${layout.style}`, "data-letter": letter });
  const look = { ...layout.pieces[kind], kind, drawing: drawingOf(layout, kind), opposite: Boolean(side) !== flipped };
  pieceMakers[layout.style](piece, look);
  return piece;
}

/**
 * Returns a piece as a picture of its own, for use in text.
 * @param {Layout} layout
 * @param {string} letter
 * @param {boolean} [flipped]
 * @returns {SVGSVGElement}
 */
function pieceIcon(layout, letter, flipped = false) {
  const holder = document.createElement("div");
  holder.innerHTML = `<svg class="piece-icon" viewBox="0 0 100 100" aria-hidden="true"></svg>`;
  addPiece(holder.firstChild, layout, letter, flipped);
  return holder.firstChild;
}
