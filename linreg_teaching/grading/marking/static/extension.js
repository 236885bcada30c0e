// JupyterLab's bundle loads a script for each extension. lab.js has already registered this one.
