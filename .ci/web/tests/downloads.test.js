// Downloads against the screen, and against what the command line writes.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BLUISH, REDDISH, Tab, assertSameBox, live, output } from "./tab.js";

const YARD = `location(48deg, 16deg, 30deg);
camera("gate", eye: {3, 2, 16}, at: {0, 2, 0});
rules {
    all :: { T(-2, 2, 0) I("box", {1, 4, 1}) appearance("color", "red") set("use", "a") tower.,
             T(2, 0.5, 0) I("box", {2, 1, 2}) void() appearance("color", "blue", "transparency", 0.02) room. };
}`;
const isShade = ([red, green, blue]) => red < 200 && red > 120 && Math.abs(red - green) < 14 && blue >= green;
const isFirstClass = ([red, green, blue]) => red < 20 && green > 70 && blue > green + 35;

test("a .png has the camera, aspect, section, voids, sun and colouring of the screen", async (context) => {
  const tab = await live(context, YARD, "--camera", "gate", "--cut", "x=-9", "--size", "800x100");
  const both = async () => [await tab.image(), await tab.image(await tab.download("png"))];
  await tab.choose("#cut-axis", "Cut y");
  await tab.type("#cut-at", "3\n");
  await tab.click("#voids");
  await tab.choose("#sun", "Real sun");
  await tab.page.focus("#picture");
  await tab.press("ArrowLeft", ...Array(5).fill("ArrowDown"));
  let [page, png] = await both();
  assert.deepEqual([png.width, png.height], [800, Math.round((800 * page.height) / page.width)]);
  for (const colour of [REDDISH, BLUISH]) assertSameBox(page, png, colour, { slack: 3 });
  await tab.click("#voids");
  [page, png] = await both();
  const tips = [page, png].map((image) => {
    const isInside = (x, y) => [[0, 0], [3, 0], [0, 3], [-3, 0], [0, -3]].every(([across, down]) => isShade(image.at(x + across, y + down)));
    return Array.from({ length: image.width }, (_, x) => x).findLast((x) => Array.from({ length: image.height }, (_, y) => y).some((y) => isInside(x, y))) / image.width;
  });
  assert.ok(png.count(BLUISH) === 0 && Math.abs(tips[0] - tips[1]) < 0.015, `${tips}`);

  await tab.choose("#color-by", "By use");
  await tab.shows({ "#legend": "use a" });
  [page, png] = await both();
  const width = 0.85 * png.width;
  for (let y = 0; y < png.height; y++) png.pixels.fill(255, 4 * (y * png.width + width), 4 * (y + 1) * png.width);
  assertSameBox(page, png, isFirstClass, { width, slack: 3 });
});

test("a plan downloads as the top view, or as the part of it that is on the screen", async (context) => {
  const tab = await live(context, YARD, "--view", "top", "--voids", "--sun", "off");
  await tab.shows({ "#plan": "true" });
  const whole = await tab.download("png");
  assert.ok(fs.readFileSync(whole).equals(fs.readFileSync(output("top.png", "--view", "top", "--voids", "--sun", "off", "--size", (await tab.image(whole)).size))));
  await tab.page.focus("#picture");
  await tab.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowUp");
  const [page, png] = [await tab.image(), await tab.image(await tab.download("png"))];
  assertSameBox(page, png, REDDISH, { slack: 3 });
});

test("drawings and glTF take the section, the voids and the colouring, and a page starts as the screen is", async (context) => {
  const tab = await live(context, YARD);
  await tab.choose("#cut-axis", "Cut y");
  await tab.type("#cut-at", "0.5\n");
  await tab.click("#voids");
  await tab.choose("#color-by", "By label");
  await tab.shows({ "#legend": "label room tower" });
  for (const format of ["pdf", "svg", "dxf", "glb"]) {
    const downloaded = fs.readFileSync(await tab.download(format));
    assert.ok(downloaded.equals(fs.readFileSync(output(`model.${format}`, "--cut", "y=0.5", "--voids", "--color-by", "label"))), format);
  }
  const startsAlike = async (expected) => {
    const screen = await tab.image();
    const copy = await Tab.open(context, pathToFileURL(await tab.download("html")).href);
    await copy.shows({ "#cut-at": "0.5", "#voids": "true", ...expected });
    const { pixels } = await copy.image();
    assert.ok(pixels.length === screen.pixels.length && pixels.filter((byte, at) => Math.abs(byte - screen.pixels[at]) > 8).length < 100);
    await tab.page.bringToFront();
  };
  await tab.choose("#camera", "gate");
  await startsAlike({ "#camera": "gate", "#legend": "label room tower" });
  await tab.choose("#color-by", "Own colours");
  await tab.shows({ "#legend": "" });
  await tab.choose("#sun", "Real sun");
  await tab.click("#plan");
  await tab.page.focus("#picture");
  await tab.press("-", "ArrowUp");
  await startsAlike({ "#plan": "true", "#clock": "15:00", "#legend": "" });
});
