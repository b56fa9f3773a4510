-- One row per job to be scheduled.
-- publish: whole, visible to admins
select * replace (
    team_of(team) as team,
    coalesce(interruptible, false) as interruptible,
    coalesce(startup_minutes, 0) as startup_minutes,
    coalesce(checkpoint_minutes, 0) as checkpoint_minutes
)
from raw.jobs
qualify row_number() over (partition by job_id order by load_id desc, rowid desc) = 1
