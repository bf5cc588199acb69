// Orbit, pan, zoom and click, by mouse, fingers or keys.

/** A pointer that moves fewer pixels than this has clicked. */
export const CLICK_SLACK = 4;
/** How far a key moves the picture, as a share of its height. */
const KEY_STEP = 0.04;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number | undefined>} */
const ZOOMS = { "+": 0.8, "=": 0.8, "-": 1.25 };

/** @param {import("./picture.js").Picture} picture @param {(pixel: number[]) => void} onClick */
export function followKeys(picture, onClick) {
  const { element, camera } = picture;
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, zoom] = [ARROWS[event.key], ZOOMS[event.key]];
    if (arrow) camera[camera.isPlan || event.shiftKey ? "pan" : "orbit"](arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
    else if (zoom) camera.zoom(zoom, 0, 0);
    else if (event.key.toLowerCase() === "f") picture.fit();
    else if (event.key === "Enter") onClick([element.clientWidth / 2, element.clientHeight / 2]);
    else return;
    event.preventDefault();
    picture.request();
  });
}

/** @param {import("./picture.js").Picture} picture @param {(pixel: number[]) => void} onClick */
export function followPointer(picture, onClick) {
  const { element, camera } = picture;
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;

  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    travelled = pressed.size > 0 ? CLICK_SLACK : 0;
    pressed.set(event.pointerId, event);
  });
  element.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return;
    pressed.set(event.pointerId, event);
    travelled += Math.hypot(event.x - last.x, event.y - last.y);
    // A click must not move the view off a camera.
    if (travelled < CLICK_SLACK) return;
    const [across, down] = [event.x - last.x, event.y - last.y].map((pixels) => pixels / element.clientHeight);
    const other = [...pressed.values()].find((one) => one !== event);
    if (other) {
      const [before, now] = [last, event].map((one) => Math.hypot(one.x - other.x, one.y - other.y) + 1);
      camera.zoom(before / now, 0, 0);
      camera.pan(across / 2, down / 2);
    } else if (camera.isPlan || event.shiftKey || event.buttons > 1) {
      camera.pan(across, down);
    } else {
      camera.orbit(across, down);
    }
    picture.requestInMotion();
  });
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled < CLICK_SLACK && event.button === 0) {
      onClick([event.offsetX, event.offsetY]);
    }
  });
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const across = (event.offsetX - element.clientWidth / 2) / element.clientHeight;
    camera.zoom(Math.exp(Math.max(-1, Math.min(1, pixels / 600))), across, event.offsetY / element.clientHeight - 0.5);
    picture.requestInMotion();
  }, { passive: false });
}
