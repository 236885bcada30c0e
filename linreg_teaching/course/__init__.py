"""The course's notebooks: cell roles, editions, and building, copying and solving."""
