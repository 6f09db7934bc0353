/**
 * Steps through `games`, which the page declares.
 * @typedef {{board: Layout, outcome: string, plies: (Ply & {score?: string})[]}} Game
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);
/** @type {NodeListOf<HTMLElement>} */
const graphs = document.querySelectorAll(".graph");
/** @type {Board} */
let board;
/** @type {Guide} */
let guide;
let game = 0;
let ply = 0;

/** @param {Ply[]} plies */
function tellStory(plies) {
  const now = plies[ply];
  const title = document.createElement("strong");
  title.textContent = (now.move ?? "Start") + (now.score ? ` (${now.score})` : "");
  const ending = ply === plies.length - 1 ? ` ${games[game].outcome}.` : "";
  byId("story").replaceChildren(title, ` ${now.story ?? ""}${ending}`);
  const checks = (now.checks ?? []).map((text, side) => `${board.layout.sides[side]}: ${text}.`);
  byId("lead").textContent = [now.lead ?? "", ...checks].join(" ").trim();
  byId("fen").textContent = now.fen;
}

/** @param {Ply[]} plies */
function markPlace(plies) {
  const list = byId("moves"), current = list.children[ply];
  list.querySelector(".current")?.classList.remove("current");
  current.classList.add("current");
  list.scrollTop = current.offsetTop - list.clientHeight / 2;

  const { left, right } = graphs[game].dataset;
  graphs[game].style.setProperty("--cursor", `${100 * (Number(left) + ((right - left) * ply) / (plies.length - 1))}%`);
}

/** @param {number} wanted */
function showPly(wanted) {
  const { plies } = games[game], before = ply;
  ply = Math.max(0, Math.min(wanted, plies.length - 1));
  board.show(plies[ply], ply === before + 1);
  tellStory(plies);
  markPlace(plies);
}

/** @param {number} wanted */
function showGame(wanted) {
  game = (wanted + games.length) % games.length;
  board = new Board(byId("board"), games[game].board);
  guide = new Guide(byId("guide"), board.layout);
  byId("game").selectedIndex = game;
  graphs.forEach((graph, index) => (graph.hidden = index !== game));
  byId("moves").replaceChildren(...games[game].plies.map(({ move }, index) => {
    const link = document.createElement("span");
    link.textContent = index > 1 ? move.replace(/^\d+\.\.\. /, "") : move ?? "Start";
    link.onclick = () => showPly(index);
    return link;
  }));
  showPly(0);
}

/**
 * The history keeps the choice, so that Back returns to the same game.
 * @param {number} wanted
 */
function chooseGame(wanted) {
  showGame(wanted);
  history.replaceState({ game }, "");
}

/** @returns {boolean} Whether most of the board is in the window, or fills most of it. */
function boardIsInView() {
  const { top, bottom, height } = byId("board").getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) > 0.6 * Math.min(height, innerHeight);
}

/** @type {Object<string, () => void>} */
const keys = {
  Home: (byId("first").onclick = () => showPly(0)),
  ArrowLeft: (byId("back").onclick = () => showPly(ply - 1)),
  ArrowRight: (byId("forward").onclick = () => showPly(ply + 1)),
  End: (byId("last").onclick = () => showPly(Infinity)),
  n: () => chooseGame(game + 1),
  p: () => chooseGame(game - 1),
};

document.addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey || !boardIsInView()) return;
  event.preventDefault();
  action();
});

for (const graph of graphs) {
  graph.onclick = (event) => {
    const box = graph.getBoundingClientRect(), { left, right } = graph.dataset;
    if (!left) return;
    const share = ((event.clientX - box.left) / box.width - left) / (right - left);
    showPly(Math.round(share * (games[game].plies.length - 1)));
  };
}

byId("board").onclick = (event) => guide.explain(board.letterOn(board.squareUnder(event)));
byId("game").onchange = (event) => chooseGame(event.target.selectedIndex);
showGame(history.state?.game ?? 0);
