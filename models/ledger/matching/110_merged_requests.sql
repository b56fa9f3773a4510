-- One row a request with several records. Those at overlapping times merge, later non-blank values winning.
with records as (
    select *,
        row_number() over (partition by request_id order by load_id, rowid) as recency,
        coalesce(start >= max("end") over earlier and start > max(start) over earlier, true) as is_first
    from raw.requests
    where start <= $end and "end" >= $start and request_id in (from repeated_ids)
    window earlier as (partition by request_id order by start, "end" rows between unbounded preceding and 1 preceding)
)
select request_id, arg_max(columns(* exclude (request_id, recency, is_first, run)), recency)
from (select *, sum(is_first::integer) over (partition by request_id order by start, "end") as run from records)
group by request_id, run
