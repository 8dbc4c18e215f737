"""How far a head is turned, from its five landmarks."""

from ml.arrays import Array


def yaw(landmarks: Array) -> float:
    """The nose's offset along the eye line, over the distance between the eyes' centres.

    It is positive towards the user's left, and unchanged by roll, distance and position.
    """
    right, left = landmarks[:2].mean(axis=0), landmarks[2:4].mean(axis=0)
    across = right - left
    return float((landmarks[4] - (right + left) / 2) @ across / max(across @ across, 1.0))
