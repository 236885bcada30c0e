"""Validation of user input (values, tables and formulas) and its conversion to float arrays."""
