"""The parts behind `ml.match.Matcher`, and the tools that measure and calibrate it."""
