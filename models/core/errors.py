class Refused(Exception):
    """Something that the user can mend. The message names the place, the cause and the fix."""


class Busy(Refused):
    """Another writer holds the warehouse."""


class Unwritable(Refused):
    """The home's disk is full, or may not be written to."""
