const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const repository = path.join(__dirname, "../../..");
const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => JSON.parse(fs.readFileSync(path.join(repository, "grammar/psm.tmLanguage.json"), "utf8")),
}).loadGrammar("source.psm");

/**
 * @param {string} source
 * @returns {Promise<{tokens: {text: string, scope: string}[], open: number}>} `open` counts what is unfinished at the end.
 */
async function tokenise(source) {
  const tokens = [];
  let state = textmate.INITIAL;
  for (const line of source.split(/\r?\n/)) {
    const result = (await grammar).tokenizeLine(line, state);
    tokens.push(...result.tokens.map((token) => ({ text: line.slice(token.startIndex, token.endIndex), scope: token.scopes.at(-1) })));
    state = result.ruleStack;
  }
  return { tokens, open: state.depth - 1 };
}

const cases = {
  "import std.Masonry;": { import: "keyword.control.import", "std.Masonry": "entity.name.namespace" },
  "/// Why.\ngrammar Tower { method main() { } }": {
    "/// Why.": "comment.line.documentation",
    Tower: "entity.name.type",
    main: "entity.name.function",
  },
  "param double h = 2.5cm range(1, 3);": {
    param: "storage.modifier",
    double: "storage.type",
    2.5: "constant.numeric",
    cm: "keyword.other.unit",
    range: "keyword.other.limits",
  },
  "rules (all[0]) {\n  墙(int n) : n > 0 : void() { façade., nil, Bricks.arch(rise: @a.b) };\n  if :: x;\n}\nwhile (a) { }": {
    rules: "keyword.control.rules",
    墙: "entity.name.function.rule",
    "::": "keyword.operator.rule",
    void: "entity.name.function.call",
    "façade.": "entity.name.tag.leaf",
    nil: "constant.language.successor",
    Bricks: "support.type",
    rise: "variable.parameter",
    "@a.b": "variable.other.attribute",
    if: "entity.name.function.rule",
    while: "keyword.control",
  },
  'rules { a :: comp("f") { top: split("x", {25%}) { left } }; }': {
    top: "support.constant.selector",
    left: "variable.other",
    "%": "keyword.other.unit",
  },
  "x = shape { T(piece.sx, 7 % 2, 0) part. };": {
    shape: "keyword.control.shape",
    piece: "variable.language",
    "%": "keyword.operator",
    "part.": "entity.name.tag.leaf",
  },
  "operation lift(double h) :: let(w: h) if (w > 1) oneOf { 30%: a., else: nil } else b.;\nint let = 1 group(\"A\");": {
    operation: "storage.type.operation",
    lift: "entity.name.function.rule",
    let: "keyword.control",
    if: "keyword.control",
    oneOf: "keyword.control",
    else: "keyword.control",
    "%": "keyword.other.unit",
    "b.": "entity.name.tag.leaf",
    group: "keyword.other.limits",
  },
  "int rules = 1; shape = range + h2;": { rules: "variable.other", shape: "variable.other", range: "variable.other", h2: "variable.other" },
  'print("// a\\n"); /* b */': { "// a": "string.quoted.double", "\\n": "constant.character.escape", " b ": "comment.block" },
};

for (const [source, scopes] of Object.entries(cases)) {
  test(source.replaceAll("\n", " "), async () => {
    const { tokens } = await tokenise(source);
    for (const [text, scope] of Object.entries(scopes)) {
      assert.equal(tokens.find((token) => token.text === text)?.scope, `${scope}.psm`, text);
    }
  });
}

for (const folder of ["examples", "stdlib", "crates/psm-syntax/tests/syntax/samples"]) {
  test(`every file in ${folder}`, async () => {
    const names = fs.readdirSync(path.join(repository, folder), { recursive: true }).filter((name) => name.endsWith(".psm"));
    assert.ok(names.length > 0);
    for (const name of names) {
      const source = fs.readFileSync(path.join(repository, folder, name), "utf8");
      const { tokens, open } = await tokenise(source);
      assert.equal(open, 0, `${name} ends inside a bracket, a rule or a comment`);
      for (const { text, scope } of tokens.filter((token) => /^(source|meta)\./.test(token.scope))) {
        assert.doesNotMatch(text, /[\p{L}\p{N}"]|::/u, `${name}: "${text}" has only the scope ${scope}`);
      }
      const code = source.replaceAll(/"(\\.|[^"\\])*"|\/\/.*|\/\*[^]*?\*\//g, "");
      const highlighted = tokens.filter((token) => token.scope === "entity.name.function.rule.psm").map((token) => token.text);
      for (const [, rule] of code.matchAll(/([\p{L}\p{N}_]+)\s*::/gu)) {
        assert.ok(highlighted.includes(rule), `${name}: ${rule} is not shown as a rule`);
      }
    }
  });
}
