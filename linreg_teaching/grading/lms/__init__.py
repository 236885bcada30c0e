"""The file names, rosters and gradebooks of Canvas and Moodle."""
