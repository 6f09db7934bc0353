/**
 * Draws the lines on whose crossings the pieces of xiangqi stand, with its palaces and its river.
 * @param {SVGElement} layer
 * @param {Layout} layout
 * @param {Places} places
 */
function addLines(layer, { files, ranks, palaces, bank }, { corners, top, margin, width }) {
  const left = margin + 50, first = top + 50, last = top + 100 * ranks - 50, shore = top + 100 * bank - 50;
  if (bank) {
    addShape(layer, "rect", { class: "stream", x: left, y: shore, width: 100 * (files - 1), height: 100 });
    addShape(layer, "path", { class: "waves", d: [38, 62].map((y) => `M${left} ${shore + y}q12.5-9 25 0${"t25 0".repeat(4 * files - 5)}`).join("") });
  }
  const across = Array.from({ length: ranks }, (_, rank) => `M${left} ${first + 100 * rank}H${width - 50}`);
  const along = Array.from({ length: files }, (_, file) => {
    const broken = bank && file > 0 && file < files - 1;
    return `M${left + 100 * file} ${first}${broken ? `V${shore}m0 100` : ""}V${last}`;
  });
  addShape(layer, "path", { class: "lines", d: [...across, ...along].join("") });
  for (const { x, y } of palaces.map((centre) => corners[centre])) {
    addShape(layer, "path", { class: "lines palace", d: `M${x - 50} ${y - 50}l200 200m0-200l-200 200` });
  }
}

/**
 * Draws what never changes: the squares with their terrain and coordinates, and the empty hands.
 * @param {{ground: SVGElement, coordinates: SVGElement}} layers
 * @param {Layout} layout
 * @param {Places} places
 * @param {(layer: SVGElement, place: number) => SVGElement} at Adds a group at a place's corner.
 */
function addGround({ ground, coordinates }, layout, places, at) {
  const { files, ranks, style } = layout, { top, margin, width } = places;
  if (margin) addShape(ground, "rect", { class: "wood", y: top, width, height: 100 * ranks + margin });
  for (const tray of places.trays) addShape(ground, "rect", { class: "tray", width, rx: 10, ...tray });
  places.letters.forEach((_, place) => addShape(at(ground, place), "rect", { class: "slot", width: 100, height: 100 }));
  layout.terrain.forEach((terrain, square) => {
    const shade = style !== "chess" ? "wood" : ((square % files) + Math.floor(square / files)) % 2 ? "light" : "dark";
    const cell = at(ground, square);
    addShape(cell, "rect", { width: 100, height: 100, class: `tile ${shade} ${terrain}` });
    if (terrain === "river") addShape(cell, "path", { class: "waves", d: "M0 36q12.5-9 25 0t25 0t25 0t25 0M0 66q12.5-9 25 0t25 0t25 0t25 0" });
    if (terrain === "goal") {
      addShape(cell, "rect", { class: "goal-mark", x: 2, y: 2, width: 96, height: 96 });
      addShape(cell, "path", { class: "flag", d: "M94 32V6L75 13l16 6v13z" });
    }
    const { x, y } = places.corners[square], name = places.nameOf(square), rank = name.slice(1);
    if (y === top + 100 * (ranks - 1)) addShape(coordinates, "text", margin ? { x: x + 50, y: y + 113 } : { x: x + 90, y: y + 86 }, name[0]);
    if (x === margin) addShape(coordinates, "text", margin ? { x: 15, y: y + 50 } : { x: 5 + 6 * rank.length, y: y + 14 }, rank);
  });
  if (style === "xiangqi") addLines(ground, layout, places);
  if (style === "shogi") {
    const across = Array.from({ length: ranks + 1 }, (_, rank) => `M${margin} ${top + 100 * rank}H${width}`);
    const along = Array.from({ length: files + 1 }, (_, file) => `M${margin + 100 * file} ${top}v${100 * ranks}`);
    addShape(ground, "path", { class: "lines", d: [...across, ...along].join("") });
  }
}
