-- One row a request with several records. Those at overlapping times merge, later non-blank values winning.
-- The ids that a team sends are its own. If an admin then loads the same request, the team's record only labels it.
with repeated as materialized (
    select *, rowid as position
    from raw.requests
    where start <= $end and "end" >= $start and request_id in (from repeated_ids)
),
labels as materialized (
    select sent.load_id, sent.position, request_id, loaded.start, loaded."end",
        sent.team, sent.service, sent.task_id, sent.session_id, sent.customer, sent.step
    from (from repeated where sent_by is not null) as sent
    join (from repeated where sent_by is null) as loaded using (request_id)
    where (loaded.start = sent.start or (loaded.start < sent."end" and sent.start < loaded."end"))
        and may_be_senders(sent.sent_by, sent.service, loaded.team, loaded.service)
),
records as (
    select * exclude (position), sent_by[1] as sender,
        row_number() over (partition by request_id order by load_id, position) as recency,
        coalesce(start >= max("end") over earlier and start > max(start) over earlier, true) as is_first
    from (from repeated anti join labels using (load_id, position) union all by name from labels)
    window earlier as (
        partition by request_id, sent_by[1] order by start, "end" rows between unbounded preceding and 1 preceding
    )
)
select request_id, arg_max(columns(* exclude (request_id, sender, recency, is_first, run)), recency)
from (
    select *, sum(is_first::integer) over (partition by request_id, sender order by start, "end") as run from records
)
group by request_id, sender, run
