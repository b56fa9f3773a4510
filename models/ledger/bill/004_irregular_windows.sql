-- One row per window that is a gap or starts late.
from window_checks where is_gap or late_start is not null
