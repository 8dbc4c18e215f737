"""Face vision, free of Django, DRF and Celery.

Images are RGB `uint8` arrays of shape (height, width, 3). Points are (x, y) in their pixels.
"""
