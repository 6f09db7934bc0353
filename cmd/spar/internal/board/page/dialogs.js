/** @import {Move, Offer, Players, Setup} from "./api.js" */
import { byId, make } from "./dom.js";
import { offerPlayers } from "./panels.js";

/**
 * @param {string} id
 * @returns {Promise<string>} The value of the button that closed the dialog.
 */
export function show(id) {
  const dialog = byId(id);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((closed) => (dialog.onclose = () => closed(dialog.returnValue)));
}

/**
 * @param {Board} board
 * @param {Move[]} moves They differ only in what they promote to, and one may not promote.
 * @returns {Promise<Move | undefined>}
 */
export async function choosePromotion({ layout, flipped, letterOn }, moves) {
  const declining = moves.find(({ promotion }) => !promotion);
  /** @type {(move: Move, letter: string, verb: string) => HTMLElement} */
  const offer = ({ uci }, letter, verb) =>
    make("button", { value: uci }, pieceIcon(layout, letter, flipped), verb + layout.pieces[letter.toUpperCase()].name);
  byId("promotion-title").textContent = declining ? "Promote?" : "Promote to";
  byId("promotions").replaceChildren(...moves.filter((move) => move !== declining).map((move) => offer(move, move.promotion, "")));
  if (declining) byId("promotions").append(offer(declining, letterOn(declining.steps.at(-1).from), "keep "));
  // A press on the board opens this dialog. With closedby="any" the button's release would shut it, so it waits for a click.
  const dialog = byId("promotion-dialog");
  dialog.onclick = ({ target }) => {
    if (target === dialog) dialog.close();
  };
  const chosen = await show(dialog.id);
  return moves.find(({ uci }) => uci === chosen);
}

/**
 * @param {Offer} offer
 * @param {Layout} layout
 */
export function showRules(offer, layout) {
  byId("rules-title").textContent = offer.title;
  byId("rules-list").replaceChildren(...[`${offer.sides[0]} moves first.`, ...offer.rules].filter(Boolean).map((rule) => make("li", {}, rule)));
  byId("rules-pieces").replaceChildren(...layout.order.flatMap((letter) => {
    const { name, rule } = layout.pieces[letter];
    return [pieceIcon(layout, letter), make("p", {}, make("strong", {}, `${name} (${letter})`), ` ${rule}`)];
  }));
  show("rules-dialog");
}

/**
 * @param {Setup} setup
 * @param {Offer} playing
 * @param {Players} players
 * @returns {Promise<{variant: string, players: Players} | undefined>}
 */
export async function chooseGame({ variants, maxLevel }, playing, players) {
  const menu = byId("new-game"), seats = [...document.querySelectorAll(".new-player")];
  const [base, ...options] = playing.id.split("+");
  const games = variants.filter(({ name }) => !name.includes("+"));
  // A shipped game from a file is offered by its name, and played by its ID.
  const current = games.find(({ id }) => id === base) ?? games.find(({ id }) => id === playing.name) ?? playing;
  if (current === playing) games.unshift(playing);
  menu.replaceChildren(...games.map((game) => new Option(game.title, game.id, false, game === current)));
  menu.onchange = () => {
    const game = games.find(({ id }) => id === menu.value);
    seats.forEach((seat, side) => (seat.previousElementSibling.textContent = game.sides[side] + (side ? "" : ", moving first")));
    byId("new-options").replaceChildren(...variants.flatMap(({ name, rules }) => {
      const [parent, option, more] = name.split("+");
      if (parent !== game.id || !option || more) return [];
      const box = make("input", { type: "checkbox", value: option, checked: parent === base && options.includes(option) });
      return make("label", {}, box, make("span", {}, make("b", {}, `+${option} `), rules.slice(game.rules.length).join(" ")));
    }));
  };
  menu.onchange();
  seats.forEach((seat, side) => {
    offerPlayers(seat, maxLevel);
    seat.selectedIndex = players[side];
  });
  if (!(await show("new-dialog"))) return undefined;
  const chosen = [...byId("new-options").querySelectorAll(":checked")].map(({ value }) => value).sort();
  return { variant: [menu.value, ...chosen].join("+"), players: seats.map((seat) => seat.selectedIndex) };
}
