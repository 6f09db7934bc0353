/** @import {GameRecord, Players, Setup} from "./api.js" */
/** @import {TabState} from "./keeper.js" */
/** @import {Notice, Seating} from "./table.js" */
import { ask } from "./api.js";
import { chooseGame, showRules } from "./dialogs.js";
import { byId, make } from "./dom.js";
import { isWorthKeeping, Keeper } from "./keeper.js";
import { chooseRecord } from "./open.js";
import { offerPlayers, showFailure, whenChosen } from "./panels.js";
import { Table } from "./table.js";

/**
 * Runs a step of the page's start until it works. Nothing is stored before then, so a failure loses no game.
 * @type {<Result>(step: () => Promise<Result>) => Promise<Result>}
 */
const insist = async (step) => {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      await new Promise((again) => showFailure(error, again));
    }
  }
};

/** @type {Setup} */
const setup = await insist(() => ask("setup", {}));
const keeper = new Keeper(JSON.stringify(setup.record));
const table = new Table(setup, keeper);

/** @type {(players: Players) => Seating} A lone person sits at the bottom. */
const seat = (players) => ({ players, analysing: false, paused: false, flipped: players[0] > 0 && players[1] === 0 });
/** @type {() => TabState} */
const firstGame = () => ({ record: structuredClone(setup.record), seating: seat(setup.players) });

/**
 * Puts another game on the board, once this one is safe.
 * @param {TabState} state
 * @param {Notice} [notice]
 */
async function turnTo(state, notice) {
  table.rest();
  const fault = await keeper.settle();
  if (fault && !confirm(`The game on the board could not be kept. ${fault.message}\n\nLeave it, and lose it?`)) {
    table.refresh();
    return;
  }
  const kept = !fault && keeper.id !== state.id && isWorthKeeping(table.game.pack().record);
  await table.open(state, notice ?? (kept ? { text: "Your last game is kept under Open." } : undefined));
}

async function newGame() {
  const choice = await chooseGame(setup, table.offer, table.seating.players);
  if (choice) await turnTo({ record: await ask("new", choice.variant), seating: seat(choice.players) });
}

/** @param {string} id */
async function reopen(id) {
  if (id === keeper.id) return;
  const { record, seating } = await ask("reopen", id);
  await turnTo({ id, record, seating: { ...seating, paused: seating.players.every(Boolean) } });
}

/** @type {(record: GameRecord) => TabState} */
const forAnalysis = (record) => ({ record, seating: { ...table.seating, analysing: true } });

/** @param {string} [pasted] */
async function openRecord(pasted) {
  await keeper.settle();
  const { recent, record, asChess } = await chooseRecord(setup, table, pasted) ?? {};
  if (recent) await reopen(recent);
  if (!record) return;
  const act = () => perform(async () => turnTo({ ...forAnalysis(await asChess()), id: keeper.id }));
  await turnTo(forAnalysis(record), asChess && { text: "This could also be chess.", label: "Open as chess", act });
}

async function save() {
  const text = await ask("write", table.game.pack().record);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  make("a", { href, download: `${table.offer.name}.pgn` }).click();
}

/** @type {Object<string, () => unknown>} By the id of their button. */
const actions = {
  "show-new": newGame,
  "show-open": openRecord,
  "show-rules": () => showRules(table.offer, table.board.layout),
  save,
  play: () => table.reseat({ analysing: false, paused: table.game.now.children.length > 0 }),
  analyse: () => table.reseat({ analysing: true }),
  undo: () => table.undo(),
  hint: () => table.hint(),
  flip: () => table.flip(),
  resign: () => table.resign(),
  delete: () => table.delete(),
  first: () => table.visit(table.game.root),
  back: () => table.visit(table.game.now.parent),
  forward: () => table.visit(table.game.now.children[0]),
  last: () => table.visit(table.game.end(table.game.now)),
};
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", u: "undo", h: "hint", f: "flip" };

/** @type {(action: () => unknown) => Promise<void>} */
const perform = async (action) => {
  try {
    await action();
  } catch (error) {
    table.fail(error);
  }
};

/** Opens what the tab held before a reload, or else the game that spar play was started with. */
async function begin() {
  const before = Keeper.recall();
  if (before && isWorthKeeping(before.record)) {
    const act = () => perform(() => turnTo(firstGame()));
    const notice = { text: "Spar has since been started with another game.", label: "Open it", act };
    await table.open(before, before.launch === keeper.launch ? undefined : notice);
  } else if (before?.launch === keeper.launch && before.record.variant !== setup.record.variant) {
    await table.open(before);
  } else {
    const [newest] = isWorthKeeping(setup.record) ? [] : await ask("recent", {}).catch(() => []);
    const act = () => perform(() => reopen(newest.id));
    await table.open(firstGame(), newest && { text: `Your last game: ${newest.title}.`, label: "Resume", act });
  }
}

/** @type {(event: Event) => boolean} */
const isForThePage = ({ target }) => !target.closest("input, select, textarea") && !document.querySelector("dialog[open]");

for (const menu of document.querySelectorAll(".seat select")) {
  offerPlayers(menu, setup.maxLevel);
  whenChosen(menu, {
    choose: () => table.reseat({ players: table.seating.players.with(Number(menu.name), menu.selectedIndex) }),
    browse: () => table.say("Press Enter to seat this player."),
    leave: () => table.show(),
  });
}

await insist(begin);

for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => perform(action);

document.onkeydown = (event) => {
  const action = actions[keys[event.key] ?? keys[event.key.toLowerCase()]];
  if (!action || event.altKey || event.ctrlKey || event.metaKey || !isForThePage(event)) return;
  event.preventDefault();
  perform(action);
};

document.onpaste = (event) => {
  if (!isForThePage(event)) return;
  const text = event.clipboardData.getData("text");
  perform(() => openRecord(text));
};

// A browser may keep a page that was left, with its requests open.
window.onpagehide = () => {
  table.rest();
  keeper.send();
};
window.onfocus = () => table.checkServer();
window.onpageshow = ({ persisted }) => persisted && table.refresh();

byId("typed").onkeydown = ({ key, target }) => {
  if (key !== "Enter" || !target.value.trim()) return;
  table.try(target.value.replaceAll(" ", ""));
  target.value = "";
};
