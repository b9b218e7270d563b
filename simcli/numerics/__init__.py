"""Plain functions that kernels also compile, with the same bits on every machine."""
