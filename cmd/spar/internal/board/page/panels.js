/** @import {Offer, Opinion, Players, View} from "./api.js" */
/** @import {Game, GameNode} from "./game.js" */
import { Silence } from "./api.js";
import { byId, make } from "./dom.js";

const marks = ["", "!", "?", "!!", "??", "!?", "?!"];

/**
 * Lists a game's moves, with its comments and variations.
 * @param {Game} game
 * @param {(node: GameNode) => void} visit
 */
export function showMoves(game, visit) {
  /** @type {(parent: HTMLElement, text?: string) => void} */
  const addComment = (parent, text) => text && parent.append(make("span", { className: "comment" }, text));
  /** @type {(parent: HTMLElement, rivals: GameNode[]) => HTMLElement} */
  const addLine = (parent, rivals) => {
    for (let numbered = true; rivals.length > 0; rivals = rivals[0].children) {
      const [node, ...others] = rivals;
      const text = (numbered ? node.ply.move : node.ply.move.replace(/^\d+\.\.\. /, "")) + (node.nags ?? []).map((nag) => marks[nag]).join("");
      addComment(parent, node.preface);
      parent.append(make("button", { tabIndex: -1, ariaCurrent: String(node === game.now), onclick: () => visit(node) }, text));
      addComment(parent, node.comment);
      for (const other of others) parent.append(addLine(make("div", { className: "variation" }), [other]));
      numbered = others.length > 0 || Boolean(node.comment);
      if (node !== game.last) continue;
      if (game.facts.result !== "*") parent.append(make("b", { className: "result" }, game.facts.result));
      if (node.children.length > 0) parent.append(addLine(make("div", { className: "variation" }), node.children));
      break;
    }
    return parent;
  };
  const list = byId("moves");
  list.replaceChildren();
  addComment(list, game.root.comment);
  addLine(list, game.root.children);
  list.scrollTop = (list.querySelector("[aria-current=true]")?.offsetTop ?? 0) - list.clientHeight / 2;
}

/**
 * Fills a menu with a person and each level.
 * @param {HTMLSelectElement} menu
 * @param {number} maxLevel
 */
export function offerPlayers(menu, maxLevel) {
  menu.replaceChildren(...Array.from({ length: maxLevel + 1 }, (_, level) => new Option(level ? `Spar, level ${level}` : "Human")));
}

/**
 * Tells a choice in a menu from a look through it. On a closed menu every arrow key
 * fires a change, so what keys have changed counts only after Enter.
 * @param {HTMLSelectElement} menu
 * @param {{choose: () => void, browse: () => void, leave: () => void}} listeners
 */
export function whenChosen(menu, { choose, browse, leave }) {
  let typing = false;
  /** @type {(outcome: () => void) => void} */
  const finish = (outcome) => {
    delete menu.dataset.browsing;
    outcome();
  };
  menu.onpointerdown = menu.onkeyup = () => {
    typing = false;
  };
  menu.onkeydown = (event) => {
    typing = event.key !== "Enter" && event.key !== " " && !event.altKey;
    if (!menu.dataset.browsing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    finish(event.key === "Enter" ? choose : leave);
  };
  menu.onchange = () => {
    if (typing) {
      menu.dataset.browsing = "true";
      browse();
    } else {
      finish(choose);
      menu.blur(); // which gives the arrow keys back to the list of moves
    }
  };
  menu.onblur = () => {
    typing = false;
    if (menu.dataset.browsing) finish(leave);
  };
}

/**
 * @param {string} text
 * @param {boolean} [alert]
 */
export function showNote(text, alert = false) {
  byId("note").textContent = text;
  byId("note").classList.toggle("alert", alert);
}

/**
 * Shows the button beside the status, or without a label hides it.
 * @param {string} [label]
 * @param {() => void} [act]
 */
export function showButton(label, act) {
  Object.assign(byId("act"), { hidden: !label, textContent: label, onclick: act });
}

/**
 * Says that a request has failed, in place of how the game stands.
 * @param {Error} error
 * @param {() => void} retry
 */
export function showFailure(error, retry) {
  byId("status").textContent = error instanceof Silence ? "Spar does not answer" : "Spar could not do that";
  byId("news").classList.remove("thinking", "over");
  document.querySelector("main").ariaBusy = "false";
  showNote(error.message, true);
  showButton("Try again", retry);
}

/**
 * Says above and below the board who plays, what each has taken, and how near each is to a win by points or checks.
 * @param {Board} board
 * @param {Game} game
 * @param {Offer} offer
 * @param {Players | undefined} players None while analysing.
 * @param {View} view
 */
export function showSeats({ layout, flipped }, game, offer, players, view) {
  // Where there are hands, those show what was taken.
  const taken = layout.hands ? [] : game.path().flatMap(({ ply }) => ply.blast?.map(({ letter }) => letter) ?? ply.taken ?? []);
  const [startingPieces] = game.root.ply.fen.split(" "), { checks } = game.now.ply;
  taken.sort((a, b) => layout.order.indexOf(a.toUpperCase()) - layout.order.indexOf(b.toUpperCase()));
  document.querySelectorAll(".seat").forEach((seat, index) => {
    const side = flipped ? index : 1 - index, [army, title, menu, spoils, lead, needed] = seat.children;
    const name = game.tag(side ? "Black" : "White"), points = side ? -view.lead : view.lead;
    seat.classList.toggle("to-move", view.turn === side && view.result === "*");
    const letters = layout.order.map((letter) => (side ? letter.toLowerCase() : letter));
    army.replaceChildren(pieceIcon(layout, letters.find((letter) => startingPieces.includes(letter)) ?? letters[0], flipped));
    title.textContent = offer.sides[side] + (name && name !== "?" && !players ? ` · ${name}` : "");
    Object.assign(menu, { name: side, hidden: !players, ariaLabel: `${offer.sides[side]}'s player` });
    if (!menu.dataset.browsing) menu.selectedIndex = players?.[side];
    spoils.replaceChildren(...taken.filter((letter) => sideOf(letter) !== side).map((letter) => pieceIcon(layout, letter)));
    Object.assign(lead, { hidden: !game.now.ply.lead || points < 0, textContent: points ? `Leads by ${points}` : "Points level" });
    Object.assign(needed, { hidden: !checks, textContent: checks?.[side] ?? "" });
  });
}

const armyColours = { white: "#fffdf6", black: "#34363c", red: "#f8795a" };

/**
 * @param {Board} board
 * @param {number} centipawns For the first player.
 * @param {string} words
 */
export function showBar({ layout, flipped }, centipawns, words) {
  const bar = byId("bar"), centipawnsToTenfoldOdds = 600;
  bar.classList.toggle("flipped", flipped);
  bar.title = bar.ariaLabel = words;
  bar.style.setProperty("--first", armyColours[layout.armies[0]]);
  bar.style.setProperty("--second", armyColours[layout.armies[1]]);
  bar.style.setProperty("--share", `${100 / (1 + 10 ** (-centipawns / centipawnsToTenfoldOdds))}%`);
}

/**
 * @param {string} heading
 * @param {Opinion["lines"]} [lines]
 * @param {(uci: string) => void} [follow]
 */
export function showLines(heading, lines = [], follow = undefined) {
  const list = byId("lines");
  byId("depth").textContent = heading;
  // The buttons stay, so that a click outlives the next depth.
  while (list.children.length > lines.length) list.lastChild.remove();
  lines.forEach(({ uci, score, text }, index) => {
    const button = list.children[index] ?? list.appendChild(make("button", {}, make("b", {}), ""));
    Object.assign(button, { title: text, onclick: () => follow(uci) });
    button.firstChild.textContent = score;
    button.lastChild.textContent = text;
  });
}
