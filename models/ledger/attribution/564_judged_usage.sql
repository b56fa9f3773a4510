-- The usage of the days being built, with the inferred pre-warms in it.
-- view
from published_usage anti join inferred_usage using (pod_window) where day between $first_day and $last_day
union all by name
from inferred_usage
