-- One row per pod window that an inferred pre-warm falls in, state and claimant: its usage, with the pre-warm's part
-- taken from the time that nothing else claimed. Loading comes first, since it precedes the first request.
-- needs: inferred_prewarms
with windows as (
    select b.pod_window, min(p.hold) as prewarm, min(p.hold_id) as prewarm_id,
        least(micros(b.life_start, max(p."end")) / micros(b.life_start, b.life_end), 1) as share
    from inferred_prewarms as p
    join priced as b on b.workload = p.workload and b.pod = p.pod and b.life_start < p."end" and b.life_end > p.start
    group by b.pod_window, b.life_start, b.life_end
),
used as (
    select *, if(state in ('cold_start', 'unmeasured', 'inactive', 'active', 'general', 'standby'), weight, 0) as free,
        if(share = 1, free, least(free, greatest(0,
            round(share * sum(weight) over (partition by pod_window)) + free - sum(free) over (
                partition by pod_window order by state <> 'cold_start', state = 'standby', state, hold_id, named_team, named_service
                rows unbounded preceding
            )
        )))::bigint as taken
    from published_usage
    join windows using (pod_window)
    where day between $first_day and $last_day
)
select * exclude (prewarm, prewarm_id, share, free, taken) replace (weight - taken as weight) from used where weight > taken
union all by name
select day, pod_window, 'prewarm' as state, prewarm as hold, prewarm_id as hold_id, sum(taken)::bigint as weight
from used
where taken > 0
group by all
