// `terminals(query)` for a saved page, which has no engine to ask. A test holds its answers against the engine's.

import { NONE } from "./facts.js";

/** @typedef {{ members: Uint8Array | null, message: string | null, hint: string | null }} Answer No members means that it is no query. */

const MOST_PARTS = 31;
const LONGEST_MISSPELT = 200;
const WORD_LETTERS = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}`;
/** What means something else to a browser, or could keep it busy for ever: a repeated group, say. */
const FOREIGN = /\(\?(?!:)|\)[*+{]|\\[1-9bBk]|&&|--|~~|\[\[|(?:[*+}].*){7}/;

const isPlain = (/** @type {string} */ part) => /^[^\\.+*?()|[\]{}^$]+$/.test(part);

/** @param {import("./facts.js").Facts} facts @param {string} query @returns {Answer} */
export function answerQuery(facts, query) {
  const refused = (/** @type {string} */ message) => ({ members: null, message, hint: null });
  const groups = (query.trim() === "/" ? ".*" : query.trim().replace(/^\//, "")).split("/");
  const parts = groups.flatMap((group) => group.split(">").map((text, at) => ({ text: text.trim(), isAdjacent: at > 0 })));
  if (parts.some(({ text }) => text === "")) return refused(`the query "${query}" lacks a name beside a \`/\` or \`>\`, or is empty`);
  if (parts.length > MOST_PARTS) return refused(`a query can have at most ${MOST_PARTS} parts`);
  const patterns = parts.map(({ text }) => patternOf(text));
  const odd = parts[patterns.indexOf(null)];
  if (odd) return refused(`\`${odd.text}\` in this query is not a valid pattern, or one that only the live view can answer (\`.*\` stands for any text)`);

  /** A bit for each part. @param {(at: number) => boolean | undefined} holds */
  const mask = (holds) => parts.reduce((bits, _, at) => bits | (Number(holds(at)) << at), 0);
  const adjacent = mask((at) => parts[at].isAdjacent);
  const partsByName = facts.header.texts.map((name) => mask((at) => patterns[at]?.test(name)));
  /** For each node, the parts that one of its children may match next. */
  const states = new Int32Array(facts.nodeCount);
  const isUsed = new Uint8Array(facts.header.texts.length);
  const members = facts.below((node) => {
    const open = facts.parent(node) === NONE ? 1 : states[facts.parent(node)];
    const matched = open & partsByName[facts.nameNumber(node)];
    isUsed[facts.nameNumber(node)] = 1;
    states[node] = (open & ~adjacent) | (matched << 1);
    return matched >>> (parts.length - 1) === 1;
  });

  const names = facts.header.texts.filter((_, at) => isUsed[at]).sort();
  const plainNames = parts.map(({ text }) => text.split("|")).filter((choices) => choices.every(isPlain)).flat();
  const unknown = plainNames.find((name) => !names.includes(name));
  if (unknown === undefined) return { members, message: null, hint: null };
  const nearest = nearestName(unknown, names);
  return { members, message: `no rule, method or label on this page is named \`${unknown}\`, so the query finds nothing for it`, hint: nearest && `did you mean \`${nearest}\`?` };
}

/** Missing if it is not valid, or if the engine might read it otherwise. @param {string} part */
function patternOf(part) {
  if (isPlain(part)) return { test: (/** @type {string} */ name) => name === part };
  const rest = part.replace(/^\(\?i\)/, "");
  if (FOREIGN.test(rest)) return null;
  // To the engine, a letter of any alphabet is part of a word.
  const written = rest.replace(/\[(?:\\.|[^\]\\])*\]|\\./g, (piece) => {
    if (piece.startsWith("[")) return piece.replace(/\\./g, (escape) => (escape === "\\w" ? WORD_LETTERS : escape));
    return { "\\w": `[${WORD_LETTERS}]`, "\\W": `[^${WORD_LETTERS}]` }[piece] ?? piece;
  });
  try {
    // The part alone goes first: `a)(b` would pass inside the brackets.
    return new RegExp(`^(?:${new RegExp(written, "u").source})$`, rest === part ? "u" : "iu");
  } catch {
    return null;
  }
}

/** The first of the likeliest spellings, if one is near enough. @param {string} name @param {string[]} names */
function nearestName(name, names) {
  if (name.length > LONGEST_MISSPELT) return null;
  const distances = names.map((other) => editDistance([...name.toLowerCase()], [...other.toLowerCase()]));
  const least = distances.reduce((one, other) => Math.min(one, other), Math.floor(([...name].length + 1) / 3));
  return names[distances.indexOf(least)] ?? null;
}

/** Swapping two neighbours counts as one edit. @param {string[]} one @param {string[]} other */
function editDistance(one, other) {
  const rows = [Array.from({ length: other.length + 1 }, (_, column) => column)];
  one.forEach((letter, row) => {
    const next = [row + 1];
    other.forEach((mate, column) => {
      const swapped = letter === other[column - 1] && mate === one[row - 1] ? rows[row - 1][column - 1] + 1 : Infinity;
      next.push(Math.min(rows[row][column] + Number(letter !== mate), rows[row][column + 1] + 1, next[column] + 1, swapped));
    });
    rows.push(next);
  });
  return rows[one.length][other.length];
}
