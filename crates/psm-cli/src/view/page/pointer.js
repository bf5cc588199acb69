// Orbit, pan, zoom and click, by mouse or fingers.

/** A pointer that moves fewer pixels than this has clicked. */
const SLACK = 4;

/** @param {import("./renderer.js").Renderer} renderer @param {(terminal: number) => void} onPick */
export function followPointer(renderer, onPick) {
  const { canvas, camera } = renderer;
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size > 0 ? SLACK : 0;
    pressed.set(event.pointerId, event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return;
    pressed.set(event.pointerId, event);
    travelled += Math.hypot(event.x - last.x, event.y - last.y);
    const [across, down] = [event.x - last.x, event.y - last.y].map((pixels) => pixels / canvas.clientHeight);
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
    renderer.request();
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travelled < SLACK && event.button === 0) {
      onPick(renderer.pick(event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight));
    }
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const across = (event.offsetX - canvas.clientWidth / 2) / canvas.clientHeight;
    camera.zoom(Math.exp(Math.max(-1, Math.min(1, pixels / 600))), across, event.offsetY / canvas.clientHeight - 0.5);
    renderer.request();
  }, { passive: false });
}
