// Colours by attribute, and which seams have a line.
import assert from "node:assert/strict";
import { test } from "node:test";
import { RED, eventually, live, output, save, saved } from "./tab.js";

/** Four plots from west to east. The last has no values, and a void stands on it. */
const PLOTS = `param double most = 9.5 range(5, 100);
rules {
    all :: I("box", {8, 1, 2}) appearance("color", "red") split("x", {~1, ~1, ~1, ~1}) {
        set("hours", 0.5) set("use", "<i>shop</i>") a.,
        set("hours", 4.2) set("use", "flat") appearance("transparency", 0.6) b.,
        set("hours", most) set("use", "flat") c.,
        { d., T(0, 1, 0.5) S(1, 1, 0.5) void() set("people", 3) room. }
    };
}`;
const MIDDLES = [[-3, 0], [-1, 0], [1, 0], [3, -0.5]];
const isNear = (one, other, slack) => one.every((part, at) => Math.abs(part - other[at]) <= slack);
const swatches = (tab) => tab.page.$$eval("#legend .class .swatch", (all) => all.map((one) => one.style.backgroundColor.match(/\d+/g).map(Number)));

async function assertColours(tab, plan, expected) {
  const image = await tab.image();
  const found = MIDDLES.map((middle) => image.at(...plan.pixel(...middle)));
  assert.ok(found.every((colour, at) => isNear(colour, expected[at], 3)), JSON.stringify([found, expected]));
}

const [BLUE_CLASS, ORANGE_CLASS, NO_VALUE] = [[0x00, 0x72, 0xb2], [0xe6, 0x9f, 0x00], [219, 219, 219]];

for (const [name, start] of [["the live view", live], ["a saved page", saved]]) {
  test(`${name} has the colours of its legend and of a .png`, async (context) => {
    const tab = await start(context, PLOTS, "--color-by", "USE");
    await tab.shows({ "#legend": "use <i>shop</i> flat no value", "#color-note": "" });
    assert.deepEqual(await tab.page.$$eval("#color-by option", (all) => all.map(({ text }) => text)), ["Own colours", "By hours", "By people", "By use", "By label"]);
    const plan = await tab.plan([-4, 4], [-1, 1]);
    assert.deepEqual(await swatches(tab), [BLUE_CLASS, ORANGE_CLASS, NO_VALUE]);
    await assertColours(tab, plan, [BLUE_CLASS, ORANGE_CLASS, ORANGE_CLASS, NO_VALUE]);

    await tab.choose("#color-by", "By hours");
    await tab.shows({ "#legend": "hours 0 2 4 6 8 10 no value" });
    // Its legend takes 150 pixels, and then 10 m are 850.
    const png = await tab.image(output("hours.png", "--color-by", "hours", "--eye", "0,100.5,0", "--at", "0,0.5,0", "--lens", "360mm", "--size", "1000x300"));
    await assertColours(tab, plan, MIDDLES.map(([x, z]) => png.at(425 + 85 * x, 150 + 85 * z)));

    await tab.choose("#color-by", "By people");
    await tab.shows({ "#legend": "people 3 no value", "#voids": "true" });
    assert.ok(isNear((await tab.image()).at(...plan.pixel(3, 0.5)), (await swatches(tab))[0], 3));
    await tab.click("#voids");
    await tab.shows({ "#color-note": /Only voids/ });
    await tab.choose("#color-by", "Own colours");
    await tab.shows({ "#legend": "", "#color-note": "" });
    assert.ok(RED((await tab.image()).at(...plan.pixel(-3, 0))));
  });
}

test("the colouring lasts through a slider and a save, and says when its attribute is gone", async (context) => {
  const tab = await live(context, PLOTS, "--color-by", "hours");
  await tab.type("#param-most", "55\n");
  await tab.shows({ "#legend": /^hours 0 10 .* 60/ });
  save(PLOTS.replaceAll('"hours"', '"days"'));
  await tab.shows({ "#legend": "", "#color-note": /No shape has an attribute “hours”/ });
  assert.ok((await tab.image()).count(RED) > 1000);
  save(PLOTS);
  await tab.shows({ "#legend": /^hours/, "#color-note": "" });
  assert.equal((await tab.image()).count(RED), 0);
});

test("a colouring has no shadows, and a cut face keeps its colour", async (context) => {
  const source = 'rules { all :: set("use", "a") { I("box", {8, 1, 8}) base., T(0, 3, 0) I("box", {1, 6, 1}) tower. }; }';
  const tab = await saved(context, source, "--color-by", "use", "--sun", "220,30", "--cut", "y=4");
  const [plan, image] = [await tab.plan([-4, 4], [-4, 4]), await tab.image()];
  const { count } = image.bounds();
  assert.ok(image.count((colour) => isNear(colour, BLUE_CLASS, 3)) > 0.97 * count && isNear(image.at(...plan.pixel(0, 0)), BLUE_CLASS, 3));
});

/** How many dark lines a row of pixels crosses, inside what is red or found or selected. */
function linesAcross(image) {
  const { left, right, top, bottom } = image.bounds(([red, , blue]) => Math.abs(red - blue) > 90);
  const brightness = (x) => Math.max(...image.at(x, (top + bottom) / 2));
  const isDark = (x) => brightness(x) < 0.9 * Math.min(brightness(x - 3), brightness(x + 3));
  return Array.from({ length: right - left - 12 }, (_, at) => left + 6 + at).filter((x) => isDark(x) && !isDark(x - 1)).length;
}

const wall = (count, piece) => `rules { a :: I("box", {12, 3, 0.4}) appearance("color", "red") repeat("x", {12.0 / ${count}}) { b }; b :: ${piece}; }`;
const FRONT = ["--eye", "2,0.5,14", "--at", "0,0,0"];

test("flush pieces of one look have no line between them, unless they are bricks or --parts is given", async (context) => {
  const stepped = "T(0, 0, scope.index % 2 * 0.3) panel.";
  for (const [count, piece, lines, ...options] of [[4, "panel.", 0], [30, "panel.", 0], [4, "brick.", 3], [4, "panel.", 3, "--parts"], [2, stepped, 1]]) {
    const tab = await saved(context, wall(count, piece), ...FRONT, ...options);
    const image = await tab.image();
    assert.equal(linesAcross(image), lines, `${count} of ${piece} ${options}`);
    assert.equal(linesAcross(await tab.image(output("seams.png", ...FRONT, "--size", image.size, ...options))), lines);
  }
});

test("cut faces have no seams either, and what is found or selected keeps its outline", async (context) => {
  const tab = await live(context, wall(4, "panel."), ...FRONT, "--cut", "z=0");
  assert.equal(linesAcross(await tab.image()), 0);
  await tab.type("#query", "panel");
  await eventually(async () => assert.equal(linesAcross(await tab.image()), 3));
});
