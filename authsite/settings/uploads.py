# No image may reach a temporary file, so the handler that spills to disk is left out.
FILE_UPLOAD_HANDLERS = ["biometrics.uploads.InMemoryUploads"]
