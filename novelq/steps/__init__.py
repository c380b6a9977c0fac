"""One module for each step: its declared inputs, what its brief carries, and which answers it accepts."""
