"""Face vision, free of Django, DRF and Celery.

Images are RGB `uint8` arrays of shape (height, width, 3). Points are (x, y) in their pixels.
"""

import os

# Both report usage to their makers by default, and read these once, when they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
