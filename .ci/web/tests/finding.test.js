// Queries, quantities, the tree and the card.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { PSM } from "../browser.js";
import { BLUE, RED, YELLOW, eventually, file, live, save, saved } from "./tab.js";

/** From x = -4 to 4. Two bays, each a red wall of two bricks, and an office with a blue desk of three parts. */
const BAYS = `rules {
    site   :: I("box", {8, 1, 4}) repeat("x", {4}) { bay };
    bay    :: split("z", {1, ~1}) { entry, room };
    entry  :: appearance("color", "red", "material", "clay") split("x", {~1, ~1}) { brick., brick. };
    room   :: void() office.;
}
for (Shape office : voids("office")) rules (office) {
    desk :: I("box", {1.5, 0.5, 1}) appearance("color", "blue") split("x", {~1, ~1, ~1}) { façade., top., façade. };
}
`;
const QUERIES = ["brick", "(?i)BRICK", "Brick", "birck", "entry//brick", "entry>brick", "bay>brick", "/", "/bay/br.*", "top|brick", "top|zzz", "\\w+ade", "[a-c]\\w*", "office", "*", "(?=b)brick", "bay/"];

/** The count and the first message that the language gives for a query. */
function asked(query) {
  save(`${BAYS}print(terminals(${JSON.stringify(query)}).length);`);
  const said = execFileSync("sh", ["-c", '"$0" run "$1" --quiet --diagnostics short 2>&1; true', PSM, file], { encoding: "utf8" });
  return { count: /^\d+$/m.exec(said)?.[0], message: /(?:error|warning): (.*)/.exec(said)?.[1] ?? "" };
}

test("a query finds what `terminals` finds, and says what that says", async (context) => {
  const answers = QUERIES.map(asked);
  assert.deepEqual(answers.slice(0, 5).map(({ count }) => count), ["4", "4", "0", "0", undefined]);
  for (const open of [live, saved]) {
    const tab = await open(context, BAYS);
    for (const [at, { count, message }] of answers.entries()) {
      await tab.type("#query", "");
      await tab.shows({ "#matches": "" });
      await tab.page.keyboard.type(QUERIES[at]);
      await eventually(async () => {
        const [matches, note] = [await tab.read("#matches"), await tab.read("#query-note")];
        const words = (text) => text.replace(/ on this page/, "").replace(/(valid pattern).*/, open === live ? "$&" : "$1").match(/[\w`]+/g) ?? [];
        assert.deepEqual([matches, words(note)], [count ? `${count} found` : "not a query", words(message.replace("hint:", ""))], QUERIES[at]);
      });
    }
  }
});

test("a row finds just what it counts, and a void switches Voids on", async (context) => {
  const tab = await live(context, BAYS);
  await tab.shows({ "#quantities": /^solids count m³ brick 4 8\.000 façade 4 1\.000 top 2 0\.500 total 10 9\.500 voids/ });
  for (const [row, count, voids] of [["clay", 4, false], ["total", 10, false], ["office", 2, true]]) {
    await (await tab.row(row, "#quantities tr")).click();
    await tab.shows({ "#matches": `${count} found`, "#voids": String(voids), "#quantities [aria-pressed=true]": row });
  }
  assert.ok((await tab.image()).count(YELLOW) > 5000);
  save(BAYS.replace("{4}", "{2}"));
  await tab.shows({ "#matches": "4 found" });
  await tab.type("#query", "office");
  await tab.shows({ "#matches": "16 found", "#quantities [aria-pressed=true]": "" });
  await tab.page.keyboard.type("/top");
  await tab.shows({ "#matches": "4 found", "#voids": "false" });
});

test("a table that is cut short says so, and its total counts all", async (context) => {
  const labels = Array.from({ length: 310 }, (_, at) => `part${at}.`);
  const tab = await saved(context, `rules { all :: I("box", {310, 1, 1}) split("x", {${labels.map(() => 1)}}) { ${labels} }; }`);
  await tab.shows({ "#quantities": /part299 1 1\.000 10 more rows are not listed.* total 310 310\.000$/ });
});

test("Fit frames what is found, or else what is shown", async (context) => {
  const tab = await live(context, BAYS);
  await tab.click("#plan");
  const share = async (passes) => {
    await tab.click("#fit");
    const image = await tab.image();
    const { left, right } = image.bounds(passes);
    return (right - left) / image.width;
  };
  assert.ok((await share(BLUE)) < 0.65);
  await tab.type("#query", "desk");
  await tab.shows({ "#matches": "6 found" });
  assert.ok((await share(YELLOW)) > 0.8);
  await tab.type("#query", "");
  await tab.click("#tree-panel summary");
  for (const name of ["model", "site", "bay #1"]) await tab.inTree(name, ".toggle");
  await tab.inTree("entry", "[data-does=isolate]");
  assert.ok((await share(RED)) > 0.8);
});

test("what is hidden, isolated, opened and selected outlives a save", async (context) => {
  const tab = await live(context, BAYS);
  const plan = await tab.plan([-4, 4], [-2, 1]);
  await plan.click(3, -1.5);
  await tab.shows({ "#details h2": "brick #2", "#tree [aria-selected=true]": /^brick #2/ });
  await tab.inTree("brick #1", "[data-does=hide]");
  await tab.inTree("bay #2", "[data-does=isolate]");
  await tab.page.mouse.move(0, 0);
  const check = async () => {
    await tab.shows({ "#tree .off": "brick #1 hidden", "#tree .unseen": /bay #1/, "#tree": /bay #2.* isolated/, "#details h2": "brick #2", "#tree [aria-selected=true]": "brick #2" });
    const image = await tab.image();
    assert.equal(image.count(RED), 0);
    assert.deepEqual([-2, 2].map((x) => BLUE(image.at(...plan.pixel(x, 0.5)))), [false, true]);
  };
  await check();
  save("rules { site :: lamp.; }");
  await tab.shows({ "#quantities": /lamp/, "#details": "", "#show-all": "" });
  // The pins give all later nodes other numbers.
  save(BAYS.replace("{ entry, room }", "{ { T(0, -3, 0) S(0.1, 0.1, 0.1) pin., entry }, room }").replace("{8, 1, 4}", "{8, 2, 4}"));
  await tab.shows({ "#quantities": /pin 2/, "#measures": /size 2 × 2 × 1 m/ });
  await check();
  await tab.click("#show-all");
  await tab.shows({ "#tree .off": "", "#show-all": "" });
  assert.ok((await tab.image()).count(RED) > 5000);
});

test("a card keeps clear of the click, starts with the nearest rule, and closes with Escape", async (context) => {
  const tab = await live(context, BAYS.replace("I(", "T(512345.678, 0, -5412345.678) I("));
  const plan = await tab.plan([-4, 4], [-2, 1]);
  for (const [x, z] of [[2.5, 0.9], [-2.5, 0.9], [-3, -1.9], [3, -1.9]]) {
    await plan.click(x, z);
    await tab.shows({ "#details h2": z > 0 ? /façade/ : /brick/ });
    const [card, [across, down]] = [await tab.box("#details"), plan.onPage(x, z)];
    assert.ok(across < card.left || across > card.right || down < card.top || down > card.bottom);
    if (z < 0 && x > 0) await tab.shows({ "#measures": /size 2 × 1 × 1 m volume 2 m³ centre \(512348\.678, 0, -5412347\.178\)/, "#rules": /^model\.psm:4 entry ::.*:3 bay ::.*:2 site ::/ });
    await tab.press("Escape");
    await tab.shows({ "#details": "" });
  }
});

test("a node's card gives the size of all below it, along its own axes", async (context) => {
  const tab = await live(context, `rules { a :: R(0, 30deg, 0) I("box", {6, 3, 0.2}) wall; wall :: repeat("x", {0.2}) { post }; post :: split("y", {~2, ~1}) { part., void() gap. }; }`);
  await tab.click("#tree-panel summary");
  for (const name of ["model", "a"]) await tab.inTree(name, ".toggle");
  await tab.inTree("wall", ".name");
  await tab.shows({ "#measures": /^size 6 × 3 × 0\.2 m solids 30, with 2\.4 m³ voids 30, with 1\.2 m³ centre \(0, 0, 0\)/ });
});

test("the panel works by keyboard, 23 levels down, at 760 pixels", async (context) => {
  const tab = await live(context, `param int n = 150; rules { a :: deep(20); deep(int left) : left > 0 : deep(left - 1); deep(int left) :: repeat("x", {1 / n}) { terminal_slice. }; }`);
  await tab.page.setViewport({ width: 760, height: 600 });
  const tabTo = async (selector) => {
    for (let presses = 0; !(await tab.page.$(`${selector}:focus`)); presses++) {
      assert.ok(presses < 30, `Tab does not reach ${selector}`);
      await tab.press("Tab");
    }
  };
  await tabTo("#quantities button");
  await tab.press("Enter");
  await tab.shows({ "#matches": "150 found" });
  await tab.press("Enter");
  await tabTo("#tree-panel summary");
  await tab.press("Enter");
  await tab.row("model");
  await tab.press("Tab", ...Array(46).fill("ArrowRight"), "ArrowDown", "Enter");
  await tab.shows({ "#details h2": "terminal_slice #2", "#tree :focus": /^terminal_slice #2/ });
  assert.equal(await tab.page.$eval("#tree :focus", (row) => row.ariaLevel), "24");
  const panel = await tab.box("#tree");
  for (const part of [".name", ".ordinal", "[data-does=isolate]"]) {
    const { left, right, width } = await tab.box(`#tree :focus ${part}`);
    assert.ok(left >= panel.left && right <= panel.right && width > (part === ".name" ? 45 : 10), part);
  }
  await tab.press("h", "End");
  await tab.shows({ "#tree .off": /#2 hidden/, "#tree :focus": "50 more…" });
  await tab.press("Enter", "End", "Tab", "Tab", "Enter");
  await tab.shows({ "#tree :focus": "isolated", "#tree .node:last-child": /#150/ });
  await tabTo("#fit");
  await tab.press("Enter");
  await tabTo("#picture");
  await tab.press("Escape", "Enter");
  await tab.shows({ "#details h2": "terminal_slice #150" });
  const overflows = await tab.page.$$eval("body, nav, #panels, #details", (parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).length);
  assert.equal(overflows, 0);
});

test("a click reveals a shape among thousands of siblings", async (context) => {
  const tab = await live(context, `rules { a :: I("box", {50, 1, 10}) repeat("x", {0.01}) { slice. }; }`);
  await (await tab.plan([-25, 25], [-5, 5])).click(10.5, 0);
  await tab.shows({ "#tree [aria-selected=true]": /^slice #35\d\d/, "#tree .more": "3,500 before…" });
  const [row, tree] = [await tab.box("#tree [aria-selected=true]"), await tab.box("#tree")];
  assert.ok(row.top >= tree.top && row.bottom <= tree.bottom);
});

test("a click gives the element and a second its part, and both are in the quantities", async (context) => {
  const marked = BAYS.replace("entry  :: ", 'entry  :: element("wall", type: "<b>", name: "Front") ').replace("bay    :: ", 'bay    :: element("storey", name: "L" + scope.index) ');
  for (const open of [saved, live]) {
    const tab = await open(context, `${marked}schedule("<i>Walls", elements("wall")).by(storey: piece.storey).sum(volume: piece.volume());`);
    await tab.shows({ "#quantities": /^elements count storey 2 wall <b> 2 8\.000 m² solids .* <i>Walls storey count volume m³ L0 1 4\.000 L1 1 4\.000 total 2 8\.000$/ });
    const plan = await tab.plan([-4, 4], [-2, 2]);
    await plan.click(3, -1.5);
    await tab.shows({ "#details h2": "wall 2", "#measures": "name Front type <b> storey L1 size 4 × 1 × 1 m area 4 m² volume 4 m³ parts 2" });
    if (open === live) {
      save(marked.replace("{8, 1, 4}", "{8, 2, 4}"));
      await tab.shows({ "#details h2": "wall 2", "#measures": /volume 8 m³/ });
    }
    await plan.click(3, -1.5);
    if (open === live) await plan.click(3, -1.5);
    await tab.shows({ "#details h2": "brick #2", "#measures": /part of wall 2/ });
    await (await tab.row("wall <b>", "#quantities tr")).click();
    await tab.shows({ "#matches": "4 found" });
  }
});
