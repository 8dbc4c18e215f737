"""Two public-domain portraits, for the demo, the tests and the gate's reference set.

Eileen Collins: NASA, by way of scikit-image's sample data.
Grace Hopper: James S. Davis for the US Navy, by way of Matplotlib's sample data.
"""

from pathlib import Path

COLLINS = Path(__file__).with_name("eileen-collins.jpg")
HOPPER = Path(__file__).with_name("grace-hopper.jpg")
