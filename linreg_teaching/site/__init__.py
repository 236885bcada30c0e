"""The course as a static website, whose Python runs in the reader's browser."""
