// The messages between Python and the browser. See serialization.py for the Python side.
// The scripts in this directory share one scope: canvas.py concatenates them into one module.

/**
 * @typedef {object} Mark
 * @property {"points"|"line"|"segments"|"squares"|"area"|"bars"|"text"|"hline"|"vline"} kind
 * @property {string} role
 * @property {number} count
 * @property {Float32Array} x fractions of the panel, from the left
 * @property {Float32Array} y fractions of the panel, from the bottom
 * @property {string} [label]
 * @property {number} [alpha]
 * @property {number} [width]
 * @property {boolean} [dashed]
 * @property {number} [size]
 * @property {string} [shape]
 * @property {string} [link]
 * @property {string} [along]
 * @property {string} [text]
 * @property {string} [place]
 * @property {string} [handle]
 * @property {boolean} [removable]
 */

/**
 * @typedef {object} Panel
 * @property {string} title
 * @property {string} xlabel
 * @property {string} ylabel
 * @property {[number, string][]} xticks
 * @property {[number, string][]} yticks
 * @property {number} height
 * @property {number} share
 * @property {boolean} square
 * @property {boolean} addable
 * @property {Mark[]} marks
 */

/**
 * @typedef {object} Scene
 * @property {Panel[][]} rows
 * @property {[string, string][]} readouts
 * @property {string} message
 */

/**
 * @typedef {object} Reply
 * @property {Scene} scene
 * @property {string} [view] the ID of the view that sent the gesture
 * @property {number} [serial] that gesture's serial number
 * @property {number} cost milliseconds that Python spent on it
 */

/**
 * @typedef {object} Gesture
 * @property {"show"|"move"|"release"|"add"|"remove"|"undo"} type
 * @property {number} [panel]
 * @property {string} [handle]
 * @property {number} [index]
 * @property {number} [x]
 * @property {number} [y]
 * @property {boolean} [continuesUndoStep] whether to merge with the previous move's undo step
 */

/**
 * @typedef {{content: {data: {method: string, content: Reply}}, buffers: DataView[]}} CommMessage
 * @typedef {{get_model(id: string): Promise<{
 *   comm?: {on_msg(listener: (message: CommMessage) => void): void},
 *   trigger(event: string, reply: Reply, buffers: DataView[]): void,
 * }>}} WidgetManager the part of ipywidgets' manager that we use
 *
 * @typedef {object} Model the part of anywidget's model that we use
 * @property {{
 *   (name: "opening"): {scene: Scene, positions: DataView, undoable: boolean},
 *   (name: "comm_id"): string,
 * }} get
 * @property {(content: object) => void} send
 * @property {(event: string, listener: (reply: Reply, buffers: DataView[]) => void) => void} on
 * @property {(event: string, listener: (reply: Reply, buffers: DataView[]) => void) => void} off
 */

/** @typedef {{left: number, top: number, width: number, height: number}} Box */
/** @typedef {{panel: number, handle?: string, link?: string, index: number}} Target */
/** @typedef {{getColor: (role: string) => string, font: string, em: number}} Theme */
