// Prints as JSON what a model costs the page, in draw calls, bytes and seconds: node weigh.js FILE.psm [plain]
// With `plain`, the page is not told which meshes are cubes, so it works out every cut face itself.
import process from "node:process";
import { drawn, launch, open, serve } from "./browser.js";

const MOVES = 10;

// The calls are counted and not made, since a million bricks take minutes without a graphics card.
let script = `for (const call of ["drawElementsInstanced", "drawArrays"]) {
  WebGL2RenderingContext.prototype[call] = () => document.body.dataset.calls++;
}`;
if (process.argv[3] === "plain") script += '{ const { parse } = JSON; JSON.parse = (text) => parse(text, (key, value) => key !== "isCube" && value); }';
const [browser, server] = await Promise.all([launch(), serve(["view", process.argv[2]])]);
process.on("exit", server.stop);
const page = await open(browser, server.address, { script });

async function callsToOrbit() {
  await drawn(page);
  await page.evaluate(() => (document.body.dataset.calls = "0"));
  await page.focus("#picture");
  await page.keyboard.press("ArrowLeft");
  await drawn(page);
  return Number(await page.evaluate(() => document.body.dataset.calls));
}

const calls = await callsToOrbit();
await page.select("#cut-axis", "1");
const callsWithSection = await callsToOrbit();
await page.focus("#cut");
const start = performance.now();
for (let move = 0; move < MOVES; move++) {
  await page.keyboard.press("ArrowLeft");
  await drawn(page);
}
const secondsToCut = (performance.now() - start) / 1000 / MOVES;
const bytesOf = async (/** @type {string} */ part) => (await (await fetch(server.address + part)).arrayBuffer()).byteLength;
const terminals = Number(await page.evaluate(() => document.body.dataset.terminals));
process.stdout.write(`${JSON.stringify({ terminals, calls, callsWithSection, secondsToCut, scene: await bytesOf("scene"), facts: await bytesOf("facts") })}\n`);
await Promise.all([server.stop(), browser.close()]);
