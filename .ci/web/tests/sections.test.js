// Sections, and what a click takes.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { RED, BLUE, example, live, output, saved } from "./tab.js";

/** A room from y = 0 to 3 with a desk in it, between two slabs. A box is buried in the upper one. */
const STOREY = `param double height = 3 range(2, 9);
rules {
    storey  :: { T(0, -0.25, 0) I("box", {8, 0.5, 6}) ground.,
                 T(0, height / 2, 0) I("box", {8, height, 6}) void() appearance("color", "blue") room.,
                 T(-2, 0.4, 0) I("box", {2, 0.8, 1}) desk.,
                 T(0, height + 0.5, 0) I("box", {8, 1, 6}) slab.,
                 T(2, height + 0.3, 0) I("box", {1, 0.2, 1}) appearance("color", "red") buried. };
}`;
const isGrey = ([red, green, blue]) => red < 130 && Math.abs(red - green) < 8 && Math.abs(red - blue) < 12;

test("a cut face is grey, hides the voids and boxes below it, and takes the click", async (context) => {
  const tab = await live(context, STOREY, "--voids");
  await tab.click("#query");
  await tab.chord("Shift", "Tab");
  await tab.press("ArrowDown", "ArrowDown");
  await tab.type("#cut-at", "3.7\n");
  const plan = await tab.plan([-4, 4], [-3, 3]);
  const image = await tab.image();
  assert.ok(image.count(isGrey) > 0.97 * image.count() && image.count(RED) + image.count(BLUE) === 0);
  for (const name of ["slab", "buried", "room", "ground", "slab"]) {
    await plan.click(2, 0);
    await tab.shows({ "#details h2": name });
  }
  await tab.press("Escape");
  await tab.type("#cut-at", "3300mm\n");
  assert.ok(RED((await tab.image()).at(...plan.pixel(2, 0))));
  await plan.click(2, 0);
  await tab.shows({ "#details h2": "buried" });
});

test("a click takes a thing inside a void, then the void, then what is behind", async (context) => {
  const tab = await live(context, STOREY, "--voids", "--cut", "y=2");
  const plan = await tab.plan([-4, 4], [-3, 3]);
  for (const [x, name] of [[-2, "desk"], [-2, "room"], [-2, "ground"], [2, "room"], [2, "ground"]]) {
    await plan.click(x, 0);
    await tab.shows({ "#details h2": name });
  }
  await tab.press("Escape");
  await tab.click("#voids");
  await plan.click(1, 1);
  await tab.shows({ "#details h2": "ground", "#behind": "" });
});

test("the plane stays when the model changes, and its ends are clean", async (context) => {
  const tab = await live(context, STOREY, "--cut", "y=3.5");
  await tab.shows({ "#cut-axis": "1", "#cut-at": "3.5" });
  const plan = await tab.plan([-4, 4], [-3, 3]);
  await tab.type("#param-height", "6\n");
  await tab.shows({ "#quantities": /room 1 288/, "#cut-at": "3.5", "#cut": "3.5" });
  await plan.click(-2, 0);
  await tab.shows({ "#details h2": "desk" });
  await tab.press("Escape");
  await tab.type("#cut-at", "high\n");
  await tab.shows({ "#cut-at": "3.5", "#cut-note": /as a number/ });
  await tab.chord("Shift", "Tab");
  await tab.press("End");
  await tab.shows({ "#cut-at": "7", "#cut-note": "" });
  const image = await tab.image();
  assert.ok(image.count(isGrey) > 0.97 * image.count());
  await tab.press("Home");
  await tab.shows({ "#cut-at": "-0.5", "#nothing": /section takes away/ });
  assert.equal((await tab.image()).count(), 0);
});

/** Few shapes are merged, and their cut faces are worked out on the page. Many boxes are shared, and cut by a shader. */
for (const count of [3, 30]) {
  test(`cut faces are those of a .png, with ${count} boxes`, async (context) => {
    const source = `Shape hole = shape { I("cylinder", {0.5, 9}) };
    rules {
        all  :: { I("box", {12, 1, 9}) appearance("color", "#20a020") subtract(hole) plate.,
                  T(0, 0, -3) R(20deg, 0, 25deg) I("box", {4, 3, 1.5}) repeat("x", {4 / ${count}}) { tilted },
                  T(-4, 0, 2) I("sphere", {1.5}) split("r", {~1, ~1}) { nil, appearance("color", "blue") shell. },
                  T(4, 0, 2) I("rect", {2, 2}) appearance("color", "yellow") mat.,
                  T(1.5, 1, 2) I("box", {1, 2, 1}) appearance("color", "white") above. };
        tilted :: appearance("color", "red") slice.;
    }`;
    const tab = await saved(context, source, "--cut", "y=0");
    const plan = await tab.plan([-6, 6], [-4.5, 4.5]);
    const [page, png] = [await tab.image(), await tab.image(output("plan.png", "--cut", "y=0", "--view", "top", "--size", "800x600"))];
    const { left, top, right, bottom } = png.bounds(([red, green]) => green > red + 30);
    const hue = (colour) => colour.map((part) => Number(part > Math.min(...colour) + 25)).join("");
    const [hues, misses] = [new Set(), []];
    for (let x = -5.9; x < 6; x += 0.13) {
      for (let z = -4.4; z < 4.5; z += 0.13) {
        const around = [[0, 0], [-4, -4], [-4, 4], [4, -4], [4, 4]];
        const [expected, ...near] = around.map(([across, down]) => hue(png.at(left + ((x + 6) / 12) * (right - left) + across, top + ((z + 4.5) / 9) * (bottom - top) + down)));
        if (near.some((other) => other !== expected)) continue;
        hues.add(expected);
        if (hue(page.at(...plan.pixel(x, z))) !== expected) misses.push([x, z]);
      }
    }
    assert.deepEqual(misses, []);
    assert.deepEqual([...hues].sort(), ["000", "001", "010", "100", "110"]);
    for (const [x, z, name] of [[0.3, -3, "slice"], [-4, 2, "plate"], [-5.1, 2, "shell"], [4, 2, "mat"], [1.5, 2, "plate"]]) {
      await plan.click(x, z);
      await tab.shows({ "#path": new RegExp(`/${name}$`) });
      await tab.press("Escape");
    }
  });
}

test("in the office, a click takes a cut slab, a desk and a door", async (context) => {
  const small = ["-D", "width=10", "-D", "depth=6", "-D", "height=3.55", "-D", "meetings=20"];
  const tab = await saved(context, example("office"), ...small, "--voids", "--cut", "y=3.4");
  const { min, max } = JSON.parse(fs.readFileSync(output("office.json", ...small))).bounds;
  const plan = await tab.plan([min[0], max[0]], [min[2], max[2]]);
  const image = await tab.image();
  assert.ok(image.count(isGrey) > 0.97 * image.count());
  await plan.click(-3, 0);
  await tab.shows({ "#details h2": /^slab/ });
  await tab.press("Escape");
  await tab.type("#cut-at", "2\n");
  const [heads, ...rows] = fs.readFileSync(output("parts.csv", ...small), "utf8").split(/\r?\n/).map((row) => row.split(","));
  const desk = rows.find((cells) => cells[heads.indexOf("label")] === "top");
  await plan.click(...["x", "z"].map((axis) => Number(desk[heads.indexOf(axis)])));
  await tab.shows({ "#details h2": "furniture 1" });
  await tab.press("Escape");
  // Leaving the plan frames what is found.
  await tab.type("#query", "entrance/leaf");
  await tab.shows({ "#matches": "1 found" });
  await tab.click("#plan");
  await tab.type("#query", "");
  for (const name of [/^door \d$/, "leaf", "doorway"]) {
    await tab.click("#canvas");
    await tab.shows({ "#details h2": name });
  }
});
