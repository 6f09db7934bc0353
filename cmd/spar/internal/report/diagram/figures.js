/** SVG of the pieces, by name, on a square of 100. "line" and "spot" take the army's contrasting colour. */
const drawings = (() => {
  const base = `<path d="M25 88v-4q0-7 8-7h34q8 0 8 7v4z"/>`;
  const band = `<path class="line" d="M35 68q15-4 30 0"/>`;
  /** @type {(...centres: [number, number][]) => string} */
  const pearls = (...centres) => centres.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="4.6"/>`).join("");
  return new Map(Object.entries({
    pawn: `<path d="M35 77q9-10 9-24h12q0 14 9 24z"/><circle cx="50" cy="35" r="12.5"/>
      <rect x="37" y="46" width="26" height="7" rx="3.5"/><path d="M29 88v-4q0-7 8-7h26q8 0 8 7v4z"/>`,
    knight: `<path d="M33 77q-1-12 8-20q7-6 8-13q-5 5-12 6l-7 6q-4 3-9-1q-4-3-2-8l12-20q3-5 8-6l2-10l9 8q24 3 25 34q0 13-5 24z"/>
      <circle class="spot" cx="38" cy="33" r="2.6"/><path class="line" d="M56 28q13 9 10 36"/>${base}`,
    bishop: `<path d="M42 65q-1 8-8 12h32q-7-4-8-12z"/><path d="M50 19q19 14 17 29q-1 8-7 12H40q-6-4-7-12q-2-15 17-29z"/>
      ${pearls([50, 14])}<path class="line" d="M56 34l-7 12"/><rect x="35" y="59" width="30" height="7" rx="3.5"/>${base}`,
    rook: `<path d="M32 77l4-37h28l4 37z"/><path d="M28 17h10v8h7v-8h10v8h7v-8h10v17l-7 7H35l-7-7z"/>
      <path class="line" d="M38 35h24M50 53v10"/>${base}`,
    queen: `<path d="M31 77L16 35l19 19l-3-30l13 27l5-32l5 32l13-27l-3 30l19-19L69 77z"/>
      ${pearls([16, 33], [32, 22], [50, 16], [68, 22], [84, 33])}${band}${base}`,
    king: `<path d="M46.5 8h7v7h7v7h-7v14h-7V22h-7v-7h7z"/>
      <path d="M32 77q-2-10-10-19q-9-13 1-21q11-6 20 2q2-7 7-7t7 7q9-8 20-2q10 8 1 21q-8 9-10 19z"/>
      <path class="line" d="M50 43v16"/>${band}${base}`,
    prince: `<path d="M30 77L19 37l19 12l12-22l12 22l19-12L70 77z"/><path d="M50 7l8 11l-8 11l-8-11z"/>
      ${pearls([19, 35], [81, 35])}<path class="spot" d="M50 47l5 7l-5 7l-5-7z"/>${band}${base}`,
    chariot: `<path d="M44 24h5v24h-5z"/><path d="M19 28Q46 -4 74 28z"/><path d="M72 61l18-8l2 5l-19 10z"/>
      <path d="M16 44h42q9 0 12-7h8q3 21-7 33H22z"/><circle cx="46" cy="69" r="19"/>
      <path class="line" d="M46 56v26M33 69h26M37 60l18 18M55 60L37 78"/><circle class="line" cx="46" cy="69" r="13"/>`,
    cannon: `<g transform="rotate(-27 45 50)">${pearls([13, 47])}<path d="M30 34l52 5v16l-52 5a13 13 0 0 1 0-26z"/>
      <rect x="80" y="35" width="8" height="24" rx="3"/><path class="line" d="M66 42v10"/></g>
      <path d="M14 88v-6l26-20h14l16 20v6z"/><circle cx="47" cy="72" r="16"/>
      <circle class="line" cx="47" cy="72" r="9.5"/><circle class="spot" cx="47" cy="72" r="3"/>`,
    boat: `<path d="M44 10h5v60h-5z"/><path d="M49 12q28 12 29 48H49z"/><path d="M39 24Q21 37 19 60h20z"/>
      <path class="line" d="M55 33h8M55 46h14"/><path d="M9 63q14 6 30 6h26q15 0 27-8q-5 20-20 27H29q-14-7-20-25z"/>
      <path class="line" d="M32 78h37"/>`,
    archbishop: `<path d="M62 14q20 14 19 30q-1 9-7 13q0 12 3 20H50V34z"/>${pearls([63, 11])}<path class="line" d="M69 31v16M62 38h14"/>
      <path d="M26 77q0-10 7-17q6-6 6-11q-4 4-10 5l-6 5q-4 3-8-1q-3-3-1-7l10-17q3-4 7-5l2-9l8 7q17 4 17 28q0 12-3 22z"/>
      <circle class="spot" cx="30" cy="39" r="2.6"/><path d="M19 88v-4q0-7 8-7h48q8 0 8 7v4z"/>`,
    chancellor: `<path d="M34 56q1-6 6-11q6-5 7-9q-5 4-11 5l-6 4q-4 3-8-1q-3-3-1-7l10-16q3-4 8-5l2-9l8 7q22 3 22 28q0 8-2 14z"/>
      <circle class="spot" cx="38" cy="26" r="2.6"/><path d="M20 51h13v8h10v-8h14v8h10v-8h13v17l-7 9H27l-7-9z"/>
      <path class="line" d="M30 68h40"/><path d="M19 88v-4q0-7 8-7h46q8 0 8 7v4z"/>`,
    elephant: `<path d="M9 78q-3-26 3-42q6-15 22-14q9 0 14 5q20-5 32 4q12 9 9 28l-3 27H72l-2-17H55l-2 17H39l-2-28q-8 1-13-4q-3 10 0 22q-6 8-15 2z"/>
      <path class="line" d="M43 31q15 2 12 16q-3 11-13 7"/><circle class="spot" cx="27" cy="38" r="3"/>`,
    advisor: `<path d="M50 13q14 9 29 9q3 46-29 66q-32-20-29-66q15 0 29-9z"/><path class="line" d="M38 35l24 26M62 35L38 61"/>`,
    general: `<path d="M50 8l11 27l29 2l-22 19l7 29l-25-16l-25 16l7-29l-22-19l29-2z"/><circle class="spot" cx="50" cy="50" r="7"/>`,
  }));
})();

/** Pieces that borrow a drawing, if their game has no piece of that name. No two borrow the same one. */
const likenesses = new Map(Object.entries({ horse: "knight", soldier: "pawn", alfil: "elephant", fers: "advisor" }));

/** Drawings that would pass for a knight on a small board, and so bear their letter too. */
const lookalikes = new Set(["archbishop", "chancellor"]);
