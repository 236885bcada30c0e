// Sends gestures to the kernel with backpressure, and detects an unresponsive kernel.

const FRAME_MS = 1000 / 60;
const REPLY_TIMEOUT_MS = 2000;

class GestureChannel {
  /** @param {Model} model @param {(isUnresponsive: boolean) => void} setUnresponsive */
  constructor(model, setUnresponsive) {
    this.model = model;
    this.setUnresponsive = setUnresponsive;
    this.viewId = Math.random().toString(36).slice(2);
    this.serial = 0;
    /** @type {Map<number, number>} send time of each unanswered gesture, by serial number */
    this.inFlight = new Map();
    /** @type {Gesture | null} the latest move, deferred while `inFlight` is full */
    this.pendingMove = null;
    this.roundTripMs = Infinity;
    this.kernelMs = 0;
    this.timeoutId = 0;
  }

  get idle() {
    return !this.inFlight.size;
  }

  get isLowLatency() {
    return this.roundTripMs + this.kernelMs < FRAME_MS;
  }

  /** Maximum in-flight moves, from round-trip time and kernel cost. */
  get maxInFlight() {
    const roundTripMs = Number.isFinite(this.roundTripMs) ? this.roundTripMs : 0;
    return Math.min(10, 2 + Math.floor(roundTripMs / Math.max(FRAME_MS, this.kernelMs)));
  }

  /** @param {Gesture} gesture */
  send(gesture) {
    const isMove = gesture.type === "move";
    if (this.pendingMove && !isMove) this.post(this.pendingMove);
    this.pendingMove = null;
    if (isMove && this.inFlight.size >= this.maxInFlight) this.pendingMove = gesture;
    else this.post(gesture);
  }

  /** @param {Gesture} gesture */
  post(gesture) {
    if (this.idle) this.restartTimeout();
    this.inFlight.set(++this.serial, performance.now());
    try {
      this.model.send({ ...gesture, view: this.viewId, serial: this.serial });
    } catch {
      // `model.send` throws once the kernel's comm has closed.
      this.setUnresponsive(true);
    }
  }

  /** @param {Reply} reply */
  receive({ view, serial = 0, cost }) {
    const sentAt = view === this.viewId && this.inFlight.get(serial);
    if (!sentAt) return;
    this.kernelMs = cost;
    this.roundTripMs = Math.min(this.roundTripMs, Math.max(0, performance.now() - sentAt - cost));
    for (const sentSerial of this.inFlight.keys())
      if (sentSerial <= serial) this.inFlight.delete(sentSerial);
    this.setUnresponsive(false);
    if (this.idle) clearTimeout(this.timeoutId);
    else this.restartTimeout();
    if (this.pendingMove) this.send(this.pendingMove);
  }

  restartTimeout() {
    clearTimeout(this.timeoutId);
    this.timeoutId = setTimeout(() => this.setUnresponsive(true), REPLY_TIMEOUT_MS);
  }
}
