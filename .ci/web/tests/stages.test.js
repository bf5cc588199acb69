// Stages, context and the ground in the live view.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folder, live } from "./tab.js";

const saveGround = (height) =>
  fs.writeFileSync(path.join(folder, "ground.asc"), `ncols 1\nnrows 1\nxllcorner -50\nyllcorner -50\ncellsize 100\n${height}\n`);

const STREET = `param double gap = 6;
Terrain ground = terrain("ground.asc");
before { rules { old :: T(0, 0, gap + 4) I("box", {4, 4, 4}) standOn(ground, "lowest") appearance("color", "red") context() neighbour.; } }
rules { lot :: I("box", {4, 4, 4}) standOn(ground, "lowest") appearance("color", "blue") mass.; }
stage look { report("free", scene().reach(solids("mass")[0], {0, 0, 1})); }
after { report("height", solids("neighbour")[0].y); }
`;

test("all stages run again for a new param or new ground, and context is pale and uncounted", async (context) => {
  saveGround(10);
  const tab = await live(context, STREET);
  await tab.shows({ "#quantities": /mass 1 64\.000 reports .* free 1 6\.000 height 1 12\.000/ });
  assert.doesNotMatch(await tab.read("#quantities"), /neighbour/);
  const plan = await tab.plan([-2, 2], [-2, 12]);
  const [red, green] = (await tab.image()).at(...plan.pixel(0, 10));
  assert.ok(red > green + 30 && green > 100, `${red}, ${green}`);

  await tab.type("#param-gap", "9\n");
  saveGround(20);
  await tab.shows({ "#quantities": /free 1 9\.000 height 1 22\.000/ });
});
