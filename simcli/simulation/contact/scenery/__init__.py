"""The sides, obstacles and sensors, as bodies and shapes."""
