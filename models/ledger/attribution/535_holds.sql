-- One row a day and pre-warm or preemption, for the days being built and those that reach into them.
-- needs: published_usage_holds
from published_usage_holds where day between $first_read_day and $last_read_day
