// The values below the panels. Each item keeps its maximum width so far, so that the layout does
// not shift when the number of digits changes.

class ReadoutRow {
  /** @param {HTMLElement} row */
  constructor(row) {
    this.row = row;
    /** @type {HTMLElement[]} */
    this.items = [];
    this.signature = "";
    // A ResizeObserver reports widths without forcing a layout during a drag.
    this.widthObserver = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) {
        /** @type {HTMLElement} */ (target).style.minWidth = `min(100%, ${contentRect.width}px)`;
      }
    });
  }

  /** @param {[string, string][]} readouts */
  update(readouts) {
    for (const item of this.items.splice(readouts.length)) item.remove();
    readouts.forEach(([label, value], i) => {
      this.items[i] ??= this.createItem();
      const [labelElement, valueElement] = this.items[i].children;
      setText(labelElement, label);
      setText(valueElement, value);
    });
    // Reset the widths when labels or words change, but not when only numbers do.
    const signature = readouts.map(([label, value]) => [label, value.match(/\p{L}{3,}/gu)]).join();
    if (signature !== this.signature) this.resetWidths();
    this.signature = signature;
  }

  createItem() {
    const item = appendElement(this.row, "div", "readout");
    item.style.boxSizing = "content-box";
    appendElement(item, "span", "label");
    appendElement(item, "span", "value");
    return item;
  }

  resetWidths() {
    this.widthObserver.disconnect();
    for (const item of this.items) {
      item.style.minWidth = "";
      this.widthObserver.observe(item);
    }
  }
}
