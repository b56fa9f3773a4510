-- The repeated records, of which the highest `sequence` is the latest. A team cannot overrule an admin, whatever grader
-- and time it names: unless its grader is the less trusted, its record reads as an earlier one of the admin's grader.
-- view
-- needs: repeated_tasks
with records as (
    select *, is_from_team and admin is not null and (admin.trust < coalesce(trust, 1e9)) is not true as is_overruled
    from repeated_records
    left join admin_graders using (service, task_id, attempt)
)
select * replace (
        if(is_overruled, admin.grader, grader) as grader, if(is_overruled, admin.trust, trust) as trust,
        if(is_overruled, admin.is_reviewer, is_reviewer) as is_reviewer, if(is_overruled, admin.is_judge, is_judge) as is_judge
    ),
    ((coalesce(epoch_us(recorded_at) + (1::bigint << 58), 0) - (is_overruled::bigint << 61))::hugeint * (1::hugeint << 64))
        + (load_id::bigint << 36) + position as sequence
from records
