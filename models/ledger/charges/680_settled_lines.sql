-- One row per line that nothing moves. A day has all of those that were published, or none.
-- view
from published_settled_lines anti join recharged_days using (day) where day between $first_day and $last_day
