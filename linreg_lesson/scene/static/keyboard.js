// Keyboard control of a panel, and isolation of its key events from the enclosing notebook.

const KEY_STEP = 0.015;
/** @type {Record<string, [number, number] | undefined>} */
const ARROW_DIRECTIONS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** @param {KeyboardEvent} event */
function parseKeyEvent({ key, ctrlKey, metaKey }) {
  return { key: key.length === 1 ? key.toLowerCase() : key, command: ctrlKey || metaKey };
}

/** Whether `event` runs the cell or saves the notebook. @param {KeyboardEvent} event */
function isNotebookShortcut(event) {
  const { key, command } = parseKeyEvent(event);
  return (key === "Enter" && (command || event.shiftKey)) || (command && key === "s");
}

/**
 * A notebook binds single letters to commands such as "cut cell". So `container` takes focus on any
 * click inside it, and stops the propagation of every key event except notebook shortcuts.
 * @param {HTMLElement} container @param {SceneView} view
 */
function isolateKeyEvents(container, view) {
  container.tabIndex = -1;
  container.addEventListener(
    "pointerdown",
    () => container.contains(document.activeElement) || container.focus(SILENT_FOCUS),
  );
  // Notebook 7 handles shortcuts in the capture phase, unless the target has this attribute.
  /** @param {KeyboardEvent} event */
  const suppressShortcuts = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (container.contains(target))
      target.toggleAttribute("data-lm-suppress-shortcuts", !isNotebookShortcut(event));
  };
  window.addEventListener("keydown", suppressShortcuts, {
    capture: true,
    signal: view.abortController.signal,
  });
  container.addEventListener("keydown", (event) => {
    if (isNotebookShortcut(event)) return;
    event.stopPropagation();
    const { key, command } = parseKeyEvent(event);
    const target = /** @type {HTMLElement} */ (event.target);
    if (key === "Escape") {
      const cell = container.closest(".jp-Cell") ?? container.parentElement?.closest("[tabindex]");
      if (cell instanceof HTMLElement) cell.focus({ preventScroll: true });
      else target.blur();
    } else if (!target.matches(":read-write") && (command || !target.matches("select"))) {
      // The browser's native undo and redo would apply to the most recently edited cell.
      if (key === "z" || key === "y") event.preventDefault();
      if (key === "z" && !(command && event.shiftKey)) view.link.send({ type: "undo" });
    }
  });
}

/** List the panel's key bindings. @param {Panel} panel @param {boolean} undoable */
function formatKeyHint({ marks, addable }, undoable) {
  const handles = marks.filter((mark) => mark.handle);
  const count = handles.reduce((sum, mark) => sum + mark.count, 0);
  const hints = [
    count > 0 && "Arrow keys move (Shift: further)",
    count > 1 && "N and P pick the next and previous",
    addable && (handles.length ? "A adds" : "Enter clicks this plot · Tab goes on"),
    handles.some((mark) => mark.removable && mark.count) && "Delete removes",
    undoable && "Z undoes",
    "Esc leaves",
  ];
  return hints.filter(Boolean).join(" · ");
}

/** @param {PanelView} panel @param {SceneView} view */
function addKeyListeners(panel, view) {
  const { canvas } = panel;
  let isArrowSequence = false; // consecutive arrow presses share one undo step

  /** Select the handle at `offset` from the selected one. @param {number} offset */
  const selectHandle = (offset) => {
    const targets = panel.panel.marks.flatMap(({ handle, link, count }) =>
      handle
        ? Array.from({ length: count }, (_, index) => ({ panel: panel.index, handle, link, index }))
        : [],
    );
    const currentIndex = targets.findIndex(
      ({ handle, index }) => handle === view.selected?.handle && index === view.selected.index,
    );
    // A newly added point may not be in the scene until the kernel replies.
    if (currentIndex < 0 && view.selected && !view.link.idle) return null;
    const nextIndex =
      currentIndex < 0 ? 0 : (currentIndex + offset + targets.length) % targets.length;
    view.selected = targets[nextIndex] ?? null;
    view.setHighlight(view.selected);
    if (offset && view.selected) view.announce(`Handle ${nextIndex + 1} of ${targets.length}`);
    return view.selected;
  };
  const endArrowSequence = () => {
    if (isArrowSequence) view.endDrag();
    isArrowSequence = false;
  };

  canvas.addEventListener("focus", () => {
    selectHandle(0);
    view.schedulePaint();
  });
  canvas.addEventListener("blur", () => {
    endArrowSequence();
    view.setHighlight(null);
  });
  canvas.addEventListener("pointerdown", endArrowSequence);
  canvas.addEventListener(
    "keyup",
    ({ key }) => ARROW_DIRECTIONS[key] && isArrowSequence && view.endDrag(),
  );
  canvas.addEventListener("keydown", (event) => {
    const { key, command } = parseKeyEvent(event),
      direction = ARROW_DIRECTIONS[key];
    if (!direction && key !== "Shift") endArrowSequence();
    if (command || event.altKey || isNotebookShortcut(event)) return;
    const { addable, marks } = panel.panel,
      isActivation = key === "Enter" || key === " ";
    if (direction) {
      const target = selectHandle(0),
        from = target && view.getPosition(target);
      if (!from) return;
      const step = KEY_STEP * (event.shiftKey ? 4 : 1);
      const [dx, dy] = direction;
      view.moveHandle(target, from.x + dx * step, from.y + dy * step, isArrowSequence);
      isArrowSequence = true;
    } else if (addable && (marks.some((mark) => mark.handle) ? key === "a" : isActivation)) {
      view.addPoint(panel, { x: 0.5, y: 0.5 });
    } else if (key === "Delete" || key === "Backspace") {
      const target = selectHandle(0);
      if (target) view.removePoint(target);
    } else if (isActivation || key === "n" || key === "p") selectHandle(key === "p" ? -1 : 1);
    else return;
    event.preventDefault();
  });
}
