// The picture, the notices, the REPL's view and the saved page.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { serve } from "../browser.js";
import { BLUE, RED, Tab, eventually, folder, live, save, saved } from "./tab.js";

const PAIR = `rules {
    pair :: I("box", {4, 1, 2}) split("x", {~1, ~1}) { west, east };
    west :: appearance("color", "red") post.;
    east :: appearance("color", "blue") // over two lines
            beam.;
}
print("<b>two</b> parts");
`;

test("a save keeps the camera; an error shows over the model, folds and clears", async (context) => {
  const tab = await live(context, PAIR);
  const fitted = (await tab.image()).bounds(BLUE);
  const { mouse } = tab.page;
  await mouse.move(600, 300);
  await mouse.wheel({ deltaY: 400 });
  await mouse.down();
  await mouse.move(560, 320, { steps: 4 });
  await mouse.up();
  const moved = (await tab.image()).bounds(BLUE);
  assert.ok(moved.count > 2000 && moved.count < 0.7 * fitted.count);
  save(PAIR.replace('"red"', '"lime"').replace("post.", "mast."));
  await tab.shows({ "#quantities": /mast/ });
  const edited = await tab.image();
  assert.ok(edited.count(RED) === 0 && Math.abs(edited.count(BLUE) - moved.count) < 0.02 * moved.count);
  save(PAIR.replace("west ::", "west :"));
  await tab.shows({ "#errors": /model\.psm:3/ });
  assert.equal((await tab.image()).count(BLUE), edited.count(BLUE));
  await tab.click("#errors summary");
  assert.ok((await tab.box("#errors")).height < 80);
  save(PAIR);
  await tab.shows({ "#errors": "", "#quantities": /post/ });
});

test("each of many shapes has its own size", async (context) => {
  // The heights rise evenly, so the side of the stair is half of its box.
  const tab = await saved(context, `rules {
      a    :: I("box", {60, 1, 30}) repeat("x", {0.01}) { step };
      step :: appearance("color", "red") split("z", {(scope.index + 1) / 200.0 - 0.001, ~1}) { tread., nil };
  }`);
  await tab.click("#plan");
  const { left, top, right, bottom, count } = (await tab.image()).bounds(RED);
  assert.ok(Math.abs((right - left) / (bottom - top) - 2) < 0.04 && Math.abs(count / (right - left) / (bottom - top) - 0.5) < 0.02);
});

test("north is up in plan, and the compass turns with the model", async (context) => {
  const tab = await live(context, PAIR);
  const offset = async (id) => {
    await tab.image();
    const [letter, compass] = [await tab.box(`#${id} text`), await tab.box("#compass")];
    const signs = [letter.x + letter.width / 2 - compass.x - compass.width / 2, letter.y + letter.height / 2 - compass.y - compass.height / 2];
    return signs.map((part) => (Math.abs(part) < 3 ? 0 : Math.sign(part)));
  };
  assert.deepEqual([await offset("axis-y"), await offset("north")], [[0, -1], [1, -1]]);
  await tab.click("#plan");
  assert.deepEqual([await offset("north"), await offset("axis-x"), await offset("axis-z")], [[0, -1], [1, 0], [0, 1]]);
});

test("an empty picture is explained", async (context) => {
  const tab = await live(context, "rules { a :: nil; }");
  await tab.shows({ "#nothing": /The model is empty/ });
  save('rules { a :: I("box", {90, 30, 60}) void() room.; }');
  await tab.shows({ "#nothing": /only voids/ });
  await tab.click("#voids");
  await tab.shows({ "#nothing": "" });
  const image = await tab.image();
  assert.ok(image.bounds().left > 0 && image.count() > 0.1 * image.width * image.height);
  save('rules { a :: T(900, 0, 0) I("box", {9, 3, 6}) split("y", {~1, ~1}) { wall., roof. }; }');
  await tab.shows({ "#out-of-view": /out of view/ });
  await tab.click("#fit");
  await tab.type("#query", "roof");
  await tab.shows({ "#out-of-view": "", "#matches": "1 found", "#unseen-note": "" });
  await tab.chord("Shift", "Tab");
  await tab.press("ArrowDown", "ArrowDown");
  await tab.type("#cut-at", "-2ft\n");
  await tab.shows({ "#cut-at": "-0.6096", "#unseen-note": "1 of those found is hidden or cut away." });
});

test("a lost context is reported, and comes back with all that was set", async (context) => {
  const tab = await live(context, PAIR, "--cut", "x=1");
  const before = await tab.image();
  await tab.page.$eval("#canvas", (canvas) => canvas.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await tab.shows({ "#lost-context": /dropped the picture/ });
  await tab.shows({ "#lost-context": "" });
  assert.ok(before.count(RED) > 2000 && (await tab.image()).pixels.equals(before.pixels));
});

test("the REPL's view frames a file that is loaded", async (context) => {
  const server = await serve(["repl"], 'a :: appearance("color", "red") b.;\n:view\n');
  context.after(server.stop);
  const tab = await Tab.open(context, server.address);
  await tab.shows({ "#settings": "" });
  for (const east of [900, -900]) {
    fs.writeFileSync(path.join(folder, "far.psm"), `rules { a :: T(${east}, 0, 0) I("box", {80, 9, 40}) appearance("color", "blue") far.; } print(${east});`);
    server.type(`:load ${path.join(folder, "far.psm")}`);
    await tab.shows({ "#prints": String(east) });
    await eventually(async () => {
      const { left, count } = (await tab.image()).bounds(BLUE);
      assert.ok(left > 0 && count > 10_000);
    });
  }
});

test("a saved page has the model, its rules and its printed lines, but no controls", async (context) => {
  const tab = await saved(context, PAIR);
  await tab.shows({ "#settings": "", "#download-panel": "", "#prints": "<b>two</b> parts" });
  await (await tab.plan([-2, 2], [-1, 1])).click(1, 0);
  await tab.shows({ "#path": "model/pair/east/beam", "#rules": /model\.psm:4 east ::.*model\.psm:2 pair ::/ });
});

test("a saved page with a selection can be clicked and searched", async (context) => {
  const tab = await saved(context, PAIR, "--select", "east");
  await (await tab.plan([0, 2], [-1, 1])).click(1, 0);
  await tab.type("#query", "pair/.*");
  await tab.shows({ "#path": "model/pair/east/beam", "#rules": 'model.psm:4 east :: appearance("color", "blue") beam. model.psm:2 pair', "#matches": "1 found" });
});
