from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest


class InMemoryUploads(MemoryFileUploadHandler):
    """Refuse a body over `limit` bytes, where Django's own handler would drop its files."""

    def __init__(self, request: HttpRequest | None = None, limit: int | None = None) -> None:
        super().__init__(request)
        self.limit = limit or settings.FILE_UPLOAD_MAX_MEMORY_SIZE

    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: Any, encoding: Any = None
    ) -> None:
        if content_length > self.limit:
            raise RequestDataTooBig(f"The upload is over {self.limit} bytes.")
        self.activated = True
