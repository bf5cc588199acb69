import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PSM, drawn, launch, open, serve } from "./browser.js";

const SOURCE = `/// How many <b>posts</b> there are.
param int posts = 2 range(1, 8);
rules {
    pair :: I("box", {4, 1, 2}) split("x", {~1, ~1}) { west, east };
    west :: appearance("color", "red") repeat("y", {1 / posts}) { post. };
    east :: appearance("color", "blue", "material", "<img src=x>") split("y", {~3, ~1}) { beam., void() gap. };
}
`;

const browser = await launch();
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "psm view "));
const file = path.join(folder, "pair.psm");
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

async function live(context) {
  fs.writeFileSync(file, SOURCE);
  const server = await serve(file);
  const page = await open(browser, server.address);
  context.after(() => page.close().then(server.stop));
  await drawn(page, 4);
  return page;
}

/** The share of the canvas in each of a few colours, once the next frame is drawn. */
function colours(page) {
  return page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    const pen = new OffscreenCanvas(100, 100).getContext("2d");
    pen.drawImage(document.getElementById("canvas"), 0, 0, 100, 100);
    const { data } = pen.getImageData(0, 0, 100, 100);
    const shares = { red: 0, green: 0, blue: 0, yellow: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue] = data.subarray(at);
      if (red > green + 70 && green < 40) shares.red++;
      if (green > red + 70 && green > blue + 70) shares.green++;
      if (blue > green + 70 && green < 40) shares.blue++;
      if (green > blue + 70 && red > green) shares.yellow++;
    }
    return shares;
  });
}

async function clickEastInPlan(page) {
  await page.check("#plan");
  await page.click("#canvas", { position: { x: 400, y: 200 } });
  await page.waitForSelector("#details:not([hidden])");
}

test("the model shows, and a slider changes it", async (context) => {
  const page = await live(context);
  const { red, blue } = await colours(page);
  assert.ok(red > 300 && blue > 300);
  assert.equal(await page.textContent(".doc"), "How many <b>posts</b> there are.");
  assert.match(await page.textContent("#quantities"), /<img src=x>/);
  await page.locator("#params input[type=range]").fill("5");
  await drawn(page, 7);
  assert.match(await page.textContent("#command"), / -D posts=5$/);
});

test("a saved edit shows with the same camera; an error appears over it and clears", async (context) => {
  const page = await live(context);
  await page.mouse.move(600, 300);
  await page.mouse.wheel(0, 400);
  const before = await colours(page);
  fs.writeFileSync(file, SOURCE.replace('"red"', '"lime"').replace("= 2", "= 3"));
  await drawn(page, 5);
  const edited = await colours(page);
  assert.ok(edited.red === 0 && edited.green > 50 && Math.abs(edited.blue - before.blue) < 5);
  fs.writeFileSync(file, SOURCE.replace("west ::", "west :"));
  await page.waitForSelector("#errors:not([hidden])");
  assert.match(await page.textContent("#errors"), /pair\.psm:5/);
  assert.deepEqual(await colours(page), edited);
  fs.writeFileSync(file, SOURCE);
  await page.waitForSelector("#errors", { state: "hidden" });
});

test("a click names the terminal and the rules that made it", async (context) => {
  const page = await live(context);
  await clickEastInPlan(page);
  assert.equal(await page.textContent("#path"), "pair/pair/east/beam");
  assert.match(await page.textContent("#measures"), /2 × 0\.75 × 2 m.*volume3 m³/);
  assert.match(await page.textContent("#rules"), /pair\.psm:4pair ::.*pair\.psm:6east ::/);
  await page.check("#voids");
  await clickEastInPlan(page);
  await page.waitForSelector("#path >> text=east/gap");
});

test("queries highlight, the tree hides and isolates, and a section cuts", async (context) => {
  const page = await live(context);
  for (const [query, found] of [["pair>post", 0], ["pair/p.st|gap", 3], ["west>post", 2]]) {
    await page.fill("#query", query);
    await page.waitForSelector(`#matches >> text="${found} found"`);
  }
  assert.ok((await colours(page)).yellow > 300);
  await page.fill("#query", "");
  await page.click("#tree-panel summary");
  await page.click("#tree .toggle >> nth=0");
  await page.click("#tree .toggle >> nth=1");
  await page.click(".node:has-text('east') >> text=hide");
  assert.equal((await colours(page)).blue, 0);
  await page.click("#show-all");
  await page.click(".node:has-text('east') >> text=isolate");
  const isolated = await colours(page);
  assert.ok(isolated.red === 0 && isolated.blue > 300);
  await page.click("#show-all");
  await page.selectOption("#cut-axis", "0");
  await page.fill("#cut", "0.4");
  assert.equal((await colours(page)).blue, 0);
});

test("a download is the model", async (context) => {
  const page = await live(context);
  await page.click("#download-panel summary");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("text='.json'")]);
  assert.equal(JSON.parse(fs.readFileSync(await download.path(), "utf8")).solids.volume, 7);
});

test("the .html output opens from disk, without controls", async () => {
  fs.writeFileSync(file, SOURCE);
  execFileSync(PSM, ["run", file, "-o", path.join(folder, "pair.html")]);
  const page = await open(browser, pathToFileURL(path.join(folder, "pair.html")).href);
  await drawn(page, 4);
  assert.ok((await colours(page)).red > 300);
  assert.ok(await page.isHidden("#settings"));
  await clickEastInPlan(page);
  assert.equal(await page.textContent("#path"), "pair/pair/east/beam");
});
