"""Build the handout, the solutions and the autograder from a source."""
