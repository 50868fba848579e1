"""The Java runtime, and the worker process that runs the engines."""
