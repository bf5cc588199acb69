// The page of a search or a sweep, against its table.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PSM, open } from "../browser.js";
import { Tab, browser, file, folder, save } from "./tab.js";

const BLOCK = `param int floors = 2 range(1, 6);
param String colour = "red" options("red", "blue");
assert(floors != 3 || colour == "red", "<b>no</b> blue");
rules { block :: I("box", {9, 3 * floors, 9}) appearance("color", colour) mass.; }
report("gfa", 100 * floors);
report("<i>cost</i>", 10 * floors + (colour == "red" ? 0 : 5));`;
const SEARCH = ["optimize", "--vary", "floors", "--vary", "colour", "--max", "gfa", "--min", "<i>cost</i>", "--require", "gfa <= 500"];

async function pageOf(context, source, [command, ...options]) {
  save(source);
  execFileSync(PSM, [command, file, ...options, "--page", path.join(folder, "runs.html")], { stdio: "pipe" });
  const page = await open(browser, pathToFileURL(path.join(folder, "runs.html")).href, { width: 1200, height: 750 });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.waitForSelector("#plot .name");
  return Object.assign(new Tab(), { page });
}

/** Clicks where the axes' own numbers, or one of their words, say that these values are. */
async function clickAt({ page }, across, up) {
  const place = (side, value) =>
    page.$$eval(`#plot text.${side}`, (ticks, side, value) => {
      const frame = document.getElementById("plot").getBoundingClientRect();
      const pixel = (tick) => (side === "across" ? frame.left + Number(tick.getAttribute("x")) : frame.top + Number(tick.getAttribute("y")));
      if (typeof value === "string") return pixel(ticks.find((tick) => tick.textContent === value));
      const [first, second] = ticks.map((tick) => Number(tick.textContent.replace(",", "")));
      return pixel(ticks[0]) + ((value - first) / (second - first)) * (pixel(ticks[1]) - pixel(ticks[0]));
    }, side, value);
  await page.mouse.click(await place("across", across), await place("up", up));
}

async function chooseAxis({ page }, id, name) {
  await page.select(id, await page.$$eval(`${id} option`, (options, name) => options.find((option) => option.text === name).value, name));
}

/** Whether the middle of the picture is red or blue. */
const colourShown = ({ page }) =>
  page.$eval("#picture", async (picture) => {
    await picture.decode();
    const context = new OffscreenCanvas(picture.naturalWidth, picture.naturalHeight).getContext("2d");
    context.drawImage(picture, 0, 0);
    const [red, , blue] = context.getImageData(picture.naturalWidth / 2, picture.naturalHeight / 2, 1, 1).data;
    return red > blue ? "red" : "blue";
  });

const marksShown = ({ page }) =>
  page.$$eval("#plot path:is(.front, .feasible, .infeasible, .done, .failed)", (paths) =>
    Object.fromEntries(paths.map((path) => [path.classList[0], path.getAttribute("d").split("M").length - 1]).filter(([, count]) => count > 0)));

test("a click shows that run's picture, its standing and a command that makes it", async (context) => {
  const tab = await pageOf(context, BLOCK, SEARCH);
  assert.deepEqual(await marksShown(tab), { front: 5, feasible: 4, infeasible: 2 });
  await clickAt(tab, 400, 45);
  await tab.shows({ "#standing": /beats it/, "#command": /-D floors=4 -D colour=blue$/ });
  assert.equal(await colourShown(tab), "blue");
  await clickAt(tab, 600, 60);
  await tab.shows({ "#standing": /breaks/, ".broken": /gfa.*≤ 500, not met 600/ });
  assert.equal(await colourShown(tab), "red");
  const command = (await tab.read("#command")).replace(/^psm/, '"$PSM"');
  assert.match(execSync(command, { encoding: "utf8" }), /gfa +1 +600\.0/);
});

test("the axes can be chosen, runs hidden, and the front walked by keys and pictures", async (context) => {
  const tab = await pageOf(context, BLOCK, SEARCH);
  await tab.click("#strip button");
  await tab.shows({ "#command": /floors=1 -D colour=red/ });
  await clickAt(tab, 100, 10);
  await tab.press("ArrowRight", "ArrowRight");
  await tab.shows({ "#command": /floors=3 -D colour=red/, "#standing": "on the front" });
  await chooseAxis(tab, "#across", "colour");
  await chooseAxis(tab, "#up", "floors");
  await tab.click("#show-feasible");
  assert.deepEqual(await marksShown(tab), { front: 5, infeasible: 2, failed: 1 });
  await clickAt(tab, "blue", 3);
  await tab.shows({ "#standing": "failed", "#no-picture": /<b>no<\/b> blue/, "#picture": "", "#aims": /least <i>cost<\/i>/ });
  assert.equal(await tab.page.$("b, i"), null);
});

test("pictures go to the front first, and a run without one says how to draw it", async (context) => {
  const tab = await pageOf(context, BLOCK, [...SEARCH, "--pictures", "3"]);
  await clickAt(tab, 400, 45);
  await tab.shows({ "#no-picture": /-o run.png/ });
  await tab.click("#only-pictured");
  assert.deepEqual(await marksShown(tab), { front: 3 });
});

test("a sweep plots a report against its param, also with a single run", async (context) => {
  const tab = await pageOf(context, BLOCK, ["sweep", "-D", "floors=1,2,4", "-D", "colour=blue"]);
  await chooseAxis(tab, "#up", "gfa");
  await clickAt(tab, 4, 400);
  await tab.shows({ "#run": "Run 2", "#aims": "A sweep of 3 runs" });
  assert.equal(await colourShown(tab), "blue");
  assert.deepEqual(await marksShown(await pageOf(context, BLOCK, ["sweep"])), { done: 1 });
});
