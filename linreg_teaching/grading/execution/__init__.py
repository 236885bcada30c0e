"""Grade one notebook's code.

The grader starts a worker process, which has the answer key and the tests. For each notebook the
worker starts a sandboxed student process, sends it cells, and receives only JSON data.
"""
