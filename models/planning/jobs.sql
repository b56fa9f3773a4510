-- One row per job that becomes ready in the period.
select * exclude (load_id)
from jobs
where in_period(timezone($timezone, earliest_start at time zone 'UTC')::date) and picked('teams', team)
order by earliest_start, job_id
