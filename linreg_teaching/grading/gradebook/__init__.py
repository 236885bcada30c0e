"""The table of scores, and the records stored beside it."""
