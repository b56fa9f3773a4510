-- One row per day on which some services' calls to a hosted API were not being logged.
select distinct day from unrecorded_days where in_period(day) and picked('services', service) and is_api(origin)
