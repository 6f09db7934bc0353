/** @import {Entry, GameRecord, Reading, Setup} from "./api.js" */
/** @import {Table} from "./table.js" */
import { ask } from "./api.js";
import { show } from "./dialogs.js";
import { byId, make } from "./dom.js";

/**
 * @typedef {object} Opening What the user has chosen to open.
 * @property {string} [recent] The ID of a recent game.
 * @property {GameRecord} [record] Or else what a text holds.
 * @property {() => Promise<GameRecord>} [asChess] Reads that text as chess, if it fits as well.
 */

/**
 * Lists games to pick from. A long list is cut short, and has a filter.
 * @param {string} heading
 * @param {Entry[]} entries
 * @param {(id: string) => void} pick
 */
function showEntries(heading, entries, pick) {
  const filter = byId("open-filter"), unfiltered = 6, mostShown = 200;
  byId("open-pick").hidden = entries.length === 0;
  byId("open-heading").textContent = heading;
  filter.hidden = entries.length <= unfiltered;
  filter.value = "";
  filter.oninput = () => {
    const words = filter.value.toLowerCase().split(" ");
    const found = entries.filter(({ title, detail }) => words.every((word) => `${title} ${detail}`.toLowerCase().includes(word)));
    const buttons = found.slice(0, mostShown).map(({ id, title, detail }) =>
      make("button", { type: "button", onclick: () => pick(id) }, make("strong", {}, title), make("small", {}, detail)));
    const rest = found.length > mostShown ? `${found.length - mostShown} more. Type a name to find one.` : "";
    byId("open-list").replaceChildren(...buttons, make("p", { className: "muted" }, found.length ? rest : "None matches."));
  };
  filter.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    byId("open-list").querySelector("button")?.click();
  };
  filter.oninput();
}

/**
 * Asks for a recent game, or for a text until one can be read or the user gives up.
 * @param {Setup} setup
 * @param {Table} table
 * @param {string} [pasted] A text to try at once.
 * @returns {Promise<Opening | undefined>}
 */
export async function chooseRecord({ variants }, { offer, game }, pasted = "") {
  const menu = byId("open-variant"), text = byId("open-text"), file = byId("open-file"), fault = byId("open-fault");
  /** @type {Opening | undefined} */
  let opening;
  /** @type {(chosen: Opening) => void} */
  const close = (chosen) => {
    opening = chosen;
    byId("open-dialog").close();
  };
  /** @type {(content: Blob, variant: string, pick: string) => Promise<Reading>} */
  const request = (content, variant, pick) => ask(`read?${new URLSearchParams({ variant, pick, board: offer.id })}`, content);
  /** @type {(content: Blob, pick?: string) => Promise<void>} */
  const read = async (content, pick = "") => {
    fault.textContent = "";
    try {
      const { record, rival, entries } = await request(content, menu.value, pick);
      if (entries) showEntries(`Pick one of ${entries.length}`, entries, (id) => read(content, id));
      else close({ record, asChess: rival && (async () => (await request(content, rival, pick)).record) });
    } catch (error) {
      fault.textContent = error.message;
    }
  };

  menu.replaceChildren(new Option("The game that it fits", ""), ...variants.map(({ id, name }) => new Option(name, id)));
  byId("fen").textContent = game.now.ply.fen;
  fault.textContent = file.value = "";
  text.value = pasted;
  text.oninput = () => (file.value = "");
  byId("open").onclick = file.onchange = () => read(file.files[0] ?? new Blob([text.value]));
  byId("open-pick").hidden = true;
  try {
    if (pasted) await read(new Blob([pasted]));
    else showEntries("Recent games", await ask("recent", {}), (recent) => close({ recent }));
  } catch (error) {
    fault.textContent = error.message;
  }
  if (!opening) await show("open-dialog");
  return opening;
}
