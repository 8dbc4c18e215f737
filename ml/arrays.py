"""Names for the arrays that stages pass to each other."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[Any]  # RGB uint8, (height, width, 3). OpenCV's stubs allow no narrower type.
