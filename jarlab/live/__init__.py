"""The link between a kernel and the servers that attach to it."""
