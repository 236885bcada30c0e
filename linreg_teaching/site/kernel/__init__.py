"""Executes a page's cells: in Pyodide in the browser, and in CPython at build time."""
