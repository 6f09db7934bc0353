/**
 * @typedef {{id: string, name: string, title: string, sides: [string, string], rules: string[]}} Offer A variant in words.
 * @typedef {[number, number]} Players Each side's level, or 0 for a person.
 * @typedef {{variants: Offer[], record: GameRecord, players: Players, maxLevel: number, hintLevel: number, maxMoves: number}} Setup
 * @typedef {Ply & Choice & {uci: string, promotion?: string}} Move A legal move, and the position after it.
 * @typedef {{variant: string, fen: string, moves: string[], result?: string, termination?: string}} Question
 * @typedef {{turn: 0 | 1, result: string, ending: string, warning: string, lead: number, moves: ?Move[], waiting: ?Move[]}} View
 * @typedef {{depth: number, lines: {uci: string, score: string, centipawns: number, text: string}[]}} Opinion
 * @typedef {{id: string, title: string, detail: string}} Entry A game or a position in a list.
 * @typedef {{record?: GameRecord, rival?: string, entries?: Entry[]}} Reading What a text holds.
 *
 * @typedef {object} GameRecord A game with its variations.
 * @property {string} variant
 * @property {string} fen
 * @property {{Name: string, Value: string}[]} tags
 * @property {string} result
 * @property {{parent: number, uci: string, preface?: string, comment?: string, nags?: number[], given?: boolean}[]} nodes
 * @property {number} last The node at which the main line ends.
 * @property {[?number[], ?number[]]} movers The levels that have moved for each side in play.
 * @property {boolean} pasted
 * @property {boolean} [resignedHere]
 */

/** The server has gone, or the way to it has. */
export class Silence extends Error {
  constructor() {
    super("Is “spar play --web” still running? Your game is safe in this tab.");
  }
}

/** @type {() => never} */
const silence = () => {
  throw new Silence();
};

/**
 * @param {string} name
 * @param {unknown} question A Blob goes as it is, and anything else as JSON.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function post(name, question, signal) {
  const body = question instanceof Blob ? question : JSON.stringify(question);
  // A game is kept even if its tab closes meanwhile. Browsers allow that for small requests only.
  const keepalive = name === "keep" && body.length < 16_000;
  const response = await fetch(`api/${name}`, { method: "POST", body, signal, keepalive }).catch(silence);
  if (response.ok) return response;
  const fault = (await response.text()).trim();
  throw new Error(`${fault[0].toUpperCase()}${fault.slice(1)}.`);
}

/** @type {<Answer>(name: string, question: unknown, signal?: AbortSignal) => Promise<Answer>} */
export async function ask(name, question, signal) {
  const answer = await (await post(name, question, signal)).json().catch(silence);
  signal?.throwIfAborted();
  return answer;
}

/**
 * Calls `hear` at each depth of a search.
 * @param {Question} question
 * @param {AbortSignal} signal
 * @param {(opinion: Opinion) => void} hear
 */
export async function analyse(question, signal, hear) {
  const reader = (await post("analyse", question, signal)).body.getReader(), decoder = new TextDecoder();
  for (let rest = "", chunk; !(chunk = await reader.read().catch(silence)).done; ) {
    signal.throwIfAborted();
    const lines = (rest + decoder.decode(chunk.value, { stream: true })).split("\n");
    rest = lines.pop();
    if (lines.length > 0) hear(JSON.parse(lines.at(-1)));
  }
}
