// Prints the median seconds from saving a file to the page holding its model: node reload.js BRICKS.psm N ROUNDS
// The file is changed: its `n`, which stands for 10,000 terminals, goes from 1 to N and back.
// Playwright would record every response, which slows a large one, so this talks to Chromium itself.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import process from "node:process";
import { setTimeout as pause } from "node:timers/promises";
import { SOFTWARE_GRAPHICS, serve } from "./browser.js";

const [file, n, rounds] = process.argv.slice(2);
const source = fs.readFileSync(file, "utf8");
const save = (/** @type {string} */ count) => fs.writeFileSync(file, source.replace(/int n = \d+/, `int n = ${count}`));
save("1");

const flags = ["--headless", "--remote-debugging-pipe", `--user-data-dir=${file}.profile`, "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
if (process.getuid?.() === 0) flags.push("--no-sandbox");
const browser = spawn("chromium", [...flags, ...SOFTWARE_GRAPHICS], { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
const commands = /** @type {import("node:stream").Writable} */ (browser.stdio[3]);
const messages = new EventEmitter();
let unread = "";
browser.stdio[4]?.on("data", (bytes) => {
  const parts = (unread + bytes).split("\0");
  unread = parts.pop() ?? "";
  for (const message of parts.map((part) => JSON.parse(part))) messages.emit(message.method ?? "reply", message.params ?? message.result);
});

/** @param {string} method @param {object} params @param {string} [sessionId] */
async function ask(method, params, sessionId) {
  commands.write(`${JSON.stringify({ id: 1, method, params, sessionId })}\0`);
  return (await once(messages, "reply"))[0];
}

/** The seconds from `act` until the page has loaded a model of this many terminals. @param {() => void} act @param {number} terminals */
async function timeOf(act, terminals) {
  const start = performance.now();
  const signal = AbortSignal.timeout(240_000);
  act();
  while ((await once(messages, "Runtime.bindingCalled", { signal }))[0].payload !== String(terminals));
  return (performance.now() - start) / 1000;
}

const server = await serve(file);
process.on("exit", server.stop);
const { targetId } = await ask("Target.createTarget", { url: "about:blank" });
const { sessionId } = await ask("Target.attachToTarget", { targetId, flatten: true });
for (const domain of ["Page", "Runtime"]) await ask(`${domain}.enable`, {}, sessionId);
await ask("Runtime.addBinding", { name: "holds" }, sessionId);
// Drawing without a graphics card takes both cores for seconds, and is not what is measured.
const script = 'requestAnimationFrame = () => 0; addEventListener("loaded", (event) => holds(String(event.detail)), true);';
await ask("Page.addScriptToEvaluateOnNewDocument", { source: script }, sessionId);
await timeOf(() => ask("Page.navigate", { url: server.address }, sessionId), 10_000);

const times = [];
for (let round = 0; round < Number(rounds); round++) {
  await pause(round === 0 ? 4000 : 500);
  times.push(await timeOf(() => save(n), 10_000 * Number(n)));
  await timeOf(() => save("1"), 10_000);
}
process.stdout.write(`${times.sort((a, b) => a - b)[times.length >> 1]}\n`);
server.stop();
ask("Browser.close", {});
await once(browser, "exit");
