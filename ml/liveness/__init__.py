"""The head-turn challenge: `challenge.step` takes a state and a frame, and gives the next state.

Frames are unmirrored, as a camera gives them. Left and right are the user's own.
"""
