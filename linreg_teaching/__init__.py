"""What the `linreg-lesson` commands do. No notebook imports it."""
