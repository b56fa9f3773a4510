"""One colour for each state and family, on every page and in both themes.

The families follow Okabe and Ito's palette for colour-blind readers; a state is a shade of its family.
"""

BLUE, ORANGE, RED, PINK, SKY, GREY, GREEN = (
    "#1F77BE", "#E69F00", "#C4430C", "#A8578C", "#7CC8F2", "#A3A8AE", "#009E73",
)  # fmt: skip

FAMILY_COLORS = {
    "working": BLUE,
    "warm_hold": ORANGE,
    "wrong_prewarms": RED,
    "starts": PINK,
    "unused": SKY,
    "other": GREY,
    "hosted_api": GREEN,
}
STATE_COLORS = {
    "serving": BLUE,
    "active": "#17508A",
    "session_hold": "#9C6B00",
    "standby": ORANGE,
    "prewarm_hit": "#F4D35E",
    "prewarm_open": "#E3D5B0",
    "prewarm_miss": RED,
    "cold_start": PINK,
    "preemption": "#DDA6C8",
    "idle": SKY,
    "inactive": "#4596B8",
    "asleep": "#2B6B86",
    "general": GREY,
    "overhead": "#666D76",
    "unmeasured": "#D0D3D7",
    "api": GREEN,
}
SERIES_COLORS = ("#6A5FD0", "#2FA58F", "#B8505F", "#C9B458", "#88CCEE", "#99336A", "#7D8A2E", GREY)
"""For teams, services and clusters: after Paul Tol's muted palette, so as not to pass for states."""
WAITING_SCALE = (
    (0, "rgba(217, 130, 0, 0.05)"),
    (0.5, "rgba(217, 130, 0, 0.35)"),
    (1, "rgba(217, 130, 0, 1)"),
)
