"""Building blocks for explorables: the base class, controls and editable points."""

# An explorable's text/plain output, which identifies it in a saved notebook.
EXPLORABLE_TEXT = "<An explorable: run this cell to make it live>"
