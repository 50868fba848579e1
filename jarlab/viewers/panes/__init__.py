"""The parts that viewers are made of."""
