-- One row per day and step, call inside a step, or pause between steps, as the records name them.
-- publish: by day, visible to admins
-- view
-- needs: day_steps
from day_steps union all by name from step_gaps
