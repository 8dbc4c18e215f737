"""The anti-spoof gate as it is served. `ml.training` makes one."""
