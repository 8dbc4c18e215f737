from enum import StrEnum


class Guidance(StrEnum):
    """What the user should do next. It never depends on the gate or on whose face it is."""

    SHOW_FACE = "show_face"
    ONE_PERSON = "one_person"
    MOVE_CLOSER = "move_closer"
    MOVE_BACK = "move_back"
    CENTRE_FACE = "centre_face"
    MORE_LIGHT = "more_light"
    SHARPER = "sharper"
    COLOUR_CAMERA = "colour_camera"
    LOOK_AT_CAMERA = "look_at_camera"
    HOLD_STILL = "hold_still"
    TURN_LEFT = "turn_left"
    TURN_RIGHT = "turn_right"
    TURN_LESS = "turn_less"
    DONE = "done"
