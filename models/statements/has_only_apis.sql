-- One row. A cluster that had a bill the month before is still expected.
select exists (from billed_time where is_api(cluster) and in_period(day))
    and not exists (from billed_time where not is_api(cluster) and (in_period(day) or day between $first - 31 and $first))
