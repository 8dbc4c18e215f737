"""Generated attacks and camera conditions, for what real recordings of them do not cover."""
