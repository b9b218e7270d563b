"""The solvers, the sonar and the engine that joins them."""
