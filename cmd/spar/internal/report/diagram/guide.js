/** A row of a game's pieces, with the rule of the one that was last picked. */
class Guide {
  /**
   * @param {HTMLElement} element
   * @param {Layout} layout
   */
  constructor(element, layout) {
    this.layout = layout;
    this.row = document.createElement("div");
    this.text = document.createElement("p");
    this.text.textContent = "Tap a piece, here or on the board, to see how it moves.";
    const mostColumns = 8, { length } = layout.order;
    this.row.style.setProperty("--columns", Math.ceil(length / Math.ceil(length / mostColumns)));
    for (const letter of layout.order) {
      const button = this.row.appendChild(document.createElement("button"));
      button.value = letter;
      button.title = button.ariaLabel = layout.pieces[letter].name;
      button.onclick = () => this.explain(letter);
      button.append(pieceIcon(layout, letter));
    }
    element.classList.add("piece-guide");
    element.replaceChildren(this.row, this.text);
  }

  /** @param {string} [letter] As in a FEN. Without one, the last rule stays. */
  explain(letter) {
    if (!letter) return;
    const kind = letter.toUpperCase(), { name, rule } = this.layout.pieces[kind];
    const title = document.createElement("strong");
    title.textContent = `${name} (${kind})`;
    this.text.replaceChildren(title, ` ${rule}`);
    for (const button of this.row.children) button.ariaPressed = String(button.value === kind);
  }
}
