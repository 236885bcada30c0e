"""Starting JupyterLab, and the course's settings for it."""
