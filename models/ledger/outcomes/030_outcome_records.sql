-- One row per stored record that counts, as its service's settings read it.
-- `is_undeclared`: no range given with its load speaks for its day, so the days that count are inferred from it.
-- view
-- needs: raw.outcomes
with records as (
    select o.* replace (coalesce(agent, service) as service)
    from stored_outcomes as o
    left join branch_agents using (service, task_id)
    anti join ignored_evaluations using (position)
)
select r.load_id, position, g.service, if(trial is null, task_id, task_id || '/' || trial) as task_id,
    coalesce(attempt, 1) as attempt, count, g.grader, trust, is_reviewer, is_judge, is_from_team,
    moment, started_at, finished_at, recorded_at, task_type, customer, value, review_minutes, latency_ms, deadline, deadline_ms, on_time,
    case when verdict is null then score >= min_score when verdict <> 'pending' then verdict = 'pass' end as passed,
    verdict is null and score is not null and min_score is null as needs_min_score,
    (covers_from is null or covers_to is null)
        and coalesce(moment >= covers_from, true) and coalesce(moment < covers_to, true) as is_undeclared
from records as r
join graders as g on g.load_id = r.load_id and g.spelling = r.service and g.grader_spelling is not distinct from r.grader
    and g.is_evaluation = (r.trace_id is not null) and g.is_from_team = (r.sent_by is not null)
