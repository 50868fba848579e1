"""The functions that `import jarlab` exports."""
