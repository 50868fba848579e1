"""Coverage-guided fuzzing of the parsers that jarlab wrote. `python -m fuzz --help` tells how to run it."""
