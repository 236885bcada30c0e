"""Homework, from the source to the gradebook."""
