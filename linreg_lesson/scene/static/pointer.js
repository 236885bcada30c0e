// Translates one panel's mouse and touch events into gestures.

const DOUBLE_TAP_MS = 400;
const SILENT_FOCUS = { preventScroll: true, focusVisible: false };

/** @param {PanelView} panel @param {SceneView} view */
function addPointerListeners(panel, view) {
  const { canvas } = panel;
  /** @type {{start: PointerEvent, target: Target | null, dx: number, dy: number, moved: boolean} | null} */
  let press = null;
  let lastTap = { time: -Infinity, index: -1 };
  let lastMove = { time: 0, clientX: NaN, clientY: NaN };
  /** @param {PointerEvent} event */
  const findTarget = (event) =>
    panel.findNearestTarget(panel.locatePointer(event), event.pointerType === "touch" ? 24 : 13);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button || press) return;
    const target = findTarget(event),
      point = panel.locatePointer(event);
    const origin = (target && view.getPosition(target)) ?? point;
    press = { start: event, target, dx: origin.x - point.x, dy: origin.y - point.y, moved: false };
    canvas.setPointerCapture(event.pointerId);
    if (target?.handle) view.selected = target;
    canvas.focus(SILENT_FOCUS);
    view.setHighlight(target);
  });
  canvas.addEventListener("mousedown", (event) => {
    if (!press?.target && !panel.panel.addable) return;
    event.preventDefault();
    event.stopPropagation();
  });
  // A touch that starts on a handle drags it; any other touch scrolls the page.
  canvas.addEventListener(
    "touchstart",
    (event) => press?.target?.handle && event.preventDefault(),
    { passive: false },
  );

  /** @param {PointerEvent} event */
  const onPointerMove = (event) => {
    if (press?.start.pointerId !== event.pointerId) return;
    const { clientX, clientY } = event;
    if (clientX === lastMove.clientX && clientY === lastMove.clientY) return;
    press.moved ||= Math.hypot(clientX - press.start.clientX, clientY - press.start.clientY) > 3;
    if (!press.moved || !press.target?.handle) return;
    lastMove = { time: event.timeStamp, clientX, clientY };
    const point = panel.locatePointer(event);
    view.moveHandle(press.target, point.x + press.dx, point.y + press.dy);
  };
  // Raw updates arrive before the next frame. Throttle them, since a mouse can report at 1 kHz.
  canvas.addEventListener("pointerrawupdate", (event) => {
    if (event.timeStamp - lastMove.time > 12) onPointerMove(/** @type {PointerEvent} */ (event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (press) return onPointerMove(event);
    const target = findTarget(event);
    canvas.style.cursor = target?.handle ? "grab" : panel.panel.addable ? "crosshair" : "";
    view.setHighlight(target);
  });
  canvas.addEventListener("pointerleave", () => view.setHighlight(null));

  /** @param {PointerEvent} event */
  const onPointerEnd = (event) => {
    if (press?.start.pointerId !== event.pointerId) return;
    const { target, moved } = press;
    press = null;
    lastMove = { time: 0, clientX: NaN, clientY: NaN };
    if (moved || event.type === "pointercancel") return view.endDrag();
    const point = panel.locatePointer(event);
    if (!target) {
      const inside = Math.min(point.x, point.y) >= 0 && Math.max(point.x, point.y) <= 1;
      if (inside && panel.panel.addable) view.addPoint(panel, point);
    } else if (target.index === lastTap.index && event.timeStamp - lastTap.time < DOUBLE_TAP_MS) {
      view.removePoint(target);
      lastTap.index = -1;
    } else {
      lastTap = { time: event.timeStamp, index: target.index };
    }
  };
  canvas.addEventListener("pointerup", onPointerEnd);
  canvas.addEventListener("pointercancel", onPointerEnd);
}
