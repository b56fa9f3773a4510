-- One row per hosted model: the mean price of its priced calls, and of a token where they all counted theirs.
select workload, (sum(cost) / nullif(sum(requests), 0))::double as per_call,
    case when bool_and(has_tokens) then
        (sum(cost) / nullif(sum(input_tokens + coalesce(output_tokens, 0)), 0))::double
    end as per_token
from api_daily
where in_period(day) and picked('teams', team) and is_priced
group by workload
