"""Export totals, feedback and the LMS gradebook."""
