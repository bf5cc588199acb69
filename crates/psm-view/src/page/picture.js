// The picture of the model: its camera, when it is drawn, and getting it back when the graphics card drops it.

import { Camera, cornersOf, plus } from "./camera.js";
import { turnCompass } from "./compass.js";
import { byId, make, say } from "./dom.js";
import { terminalsAlong } from "./pick.js";
import { Renderer } from "./renderer.js";
import { HIDDEN, MATCHED } from "./shaders.js";
import { ownBounds } from "./shapes.js";
import { STUDIO_SUN } from "./sun.js";

const FIRST_RETRY_MILLISECONDS = 1000;
/** A camera that was dragged has come to rest after so long. */
const REST_MILLISECONDS = 200;
const STEADY_MILLISECONDS = 30_000;

export class Picture {
  element = byId("picture");
  camera = new Camera(() => Math.max(1, this.element.clientWidth) / Math.max(1, this.element.clientHeight));
  /** @type {import("./model.js").Model | null} */
  model = null;
  /** @type {import("./renderer.js").Display} */
  display = { cut: null, showsVoids: false, showsDrawings: true, states: new Uint8Array(0), usedStates: 0, sun: STUDIO_SUN, scale: null };
  /** @type {Renderer | null} */
  renderer = null;
  isRequested = false;
  /** Runs while the camera is being dragged. */
  restTimer = 0;
  /** It doubles while one loss follows another, in case it is the model that the card cannot bear. */
  retryMilliseconds = FIRST_RETRY_MILLISECONDS;

  constructor() {
    this.start();
    new ResizeObserver(() => this.request()).observe(this.element);
  }

  /** On a new canvas, since a browser need not give an old one its context back. */
  start() {
    const canvas = make("canvas", { id: "canvas", className: "undrawn" });
    this.element.replaceChildren(canvas);
    const startedAt = performance.now();
    const startLater = () => {
      this.renderer = null;
      if (performance.now() - startedAt > STEADY_MILLISECONDS) this.retryMilliseconds = FIRST_RETRY_MILLISECONDS;
      setTimeout(() => this.start(), this.retryMilliseconds);
      this.retryMilliseconds *= 2;
    };
    try {
      this.renderer = new Renderer(canvas);
    } catch (error) {
      say(byId("lost-context"), /** @type {Error} */ (error).message);
      return startLater();
    }
    canvas.addEventListener("webglcontextlost", () => {
      say(byId("lost-context"), "The graphics card has dropped the picture. It will be drawn again in a moment.");
      startLater();
    });
    say(byId("lost-context"), "");
    this.request();
  }

  /** @param {import("./model.js").Model} model */
  load(model) {
    this.model = model;
    this.renderer?.load(model);
    this.request();
  }

  /** @param {Partial<import("./renderer.js").Display>} changes */
  change(changes) {
    this.display = { ...this.display, ...changes };
    this.request();
  }

  /** Draws at the next frame. */
  request() {
    if (this.isRequested) return;
    this.isRequested = true;
    requestAnimationFrame(() => {
      this.isRequested = false;
      turnCompass(this.camera, this.model?.description.location?.north ?? 0);
      if (!this.model || !this.renderer) return;
      this.renderer.draw(this.model, this.display, this.camera, this.restTimer !== 0);
      this.renderer.canvas.className = "";
      this.element.dispatchEvent(new Event("drawn"));
    });
  }

  /** The same, when more frames are likely to follow. The finest shadows wait for the last. */
  requestInMotion() {
    clearTimeout(this.restTimer);
    this.restTimer = window.setTimeout(() => {
      this.restTimer = 0;
      this.request();
    }, REST_MILLISECONDS);
    this.request();
  }

  /** A test of whether anything of a terminal is to be seen. @param {import("./model.js").Model} model */
  shownIn(model) {
    const [{ states, showsVoids, cut }, { shapes }] = [this.display, model];
    const plane = model.planeOf(cut);
    return (/** @type {number} */ terminal) => {
      const { layer, isClosed } = shapes.meshOf(terminal);
      const isCutAway = plane !== null && shapes.lows[3 * terminal + plane.axis] > plane.at + (isClosed ? 0 : model.tolerance);
      return !isCutAway && !(states[terminal] & HIDDEN) && (showsVoids || layer !== "void");
    };
  }

  /** @param {number} terminal */
  isFound(terminal) {
    return (this.display.states[terminal] & MATCHED) > 0;
  }

  /** Frames what is found, or else all that is shown, or else all. */
  fit() {
    const { model, display } = this;
    if (!model) return;
    const [isShown, plane] = [this.shownIn(model), model.planeOf(display.cut)];
    const kept = (/** @type {(terminal: number) => boolean} */ passes) => {
      const box = model.shapes.bounds((terminal) => passes(terminal) && isShown(terminal));
      if (plane) box.max[plane.axis] = Math.min(box.max[plane.axis], plane.at + model.tolerance);
      return box;
    };
    const withDrawings = (/** @type {import("./camera.js").Box} */ box) => {
      const drawings = display.showsDrawings && !(display.usedStates & HIDDEN) && model.meshes.find((mesh) => mesh.layer === "drawing");
      const { min, max } = drawings ? ownBounds(drawings) : box;
      return { min: box.min.map((low, axis) => Math.min(low, min[axis])), max: box.max.map((high, axis) => Math.max(high, max[axis])) };
    };
    const choices = [() => kept((terminal) => this.isFound(terminal)), () => withDrawings(kept(() => true)), () => model.shapes.bounds(() => true)];
    for (const choice of choices) {
      const box = choice();
      if (!box.min.every(Number.isFinite)) continue;
      this.camera.fit(model.inWorld(box));
      return this.request();
    }
  }

  /** The terminals at a pixel, in the order in which clicks take them. @param {import("./model.js").Model} model @param {number[]} pixel */
  terminalsAt(model, [x, y]) {
    const { clientWidth, clientHeight } = this.element;
    const top = model.origin[1] + model.centre[1] + model.radius;
    const ray = this.camera.ray((x - clientWidth / 2) / clientHeight, y / clientHeight - 0.5, top);
    const inScene = { ...ray, start: plus(ray.start, model.origin, -1) };
    return terminalsAlong(model, inScene, model.planeOf(this.display.cut), this.shownIn(model), (terminal) => this.isFound(terminal));
  }

  /** The pixels that a box of the world covers. @param {import("./camera.js").Box} box */
  covered(box) {
    const { clientWidth, clientHeight } = this.element;
    const corners = cornersOf(box).map((corner) => this.camera.locate(corner));
    const [xs, ys] = [clientWidth, clientHeight].map((length, axis) => corners.map((corner) => length / 2 + corner[axis] * clientHeight));
    return { min: [Math.min(...xs), Math.min(...ys)], max: [Math.max(...xs), Math.max(...ys)] };
  }
}
