-- One row per request with several records. Those at overlapping times merge, later non-blank values winning.
-- The ids that a team sends are its own. If an admin then loads the same request, the team's record only labels it.
-- needs: repeated_ids
with repeated as materialized (
    select r.* replace (coalesce(logged.request_id, r.request_id) as request_id), r.rowid as position
    from raw.requests as r
    left join logged_spans as logged using (trace_id, span_id)
    where start <= $end and "end" >= $start and r.request_id in (from repeated_ids)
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
    select *, sent_by[1] as sender,
        -- Records with no length are snapshots of a stream, which may lie minutes apart.
        coalesce(
            start >= max("end") over earlier and start > max(start) over earlier
                and (start < "end" or start > max(start) filter (where start = "end") over earlier + interval 5 minute)
                    is not false,
            true
        ) as is_first
    from (from repeated anti join labels using (load_id, position) union all by name from labels)
    window earlier as (
        partition by request_id, sent_by[1] order by start, "end" rows between unbounded preceding and 1 preceding
    )
),
runs as materialized (
    select * exclude (sender, is_first),
        hash(request_id, sender, sum(is_first::integer) over (partition by request_id, sender order by start, "end")) as run
    from records
),
-- One id can stand for several requests at once: one for each pod, and for each trace of one kind of recorder.
-- An engine's spans that began together are samples of one request, though each may be a trace of its own.
contested as materialized (
    select run, load_id, position, pod, trace_id, start, "end",
        coalesce(recorded_by, if(pod is null, 'log', 'pod')) as kind,
        hash(kind, pod, if(kind = 'engine', min(trace_id) over (partition by run, kind, pod, start, team), trace_id)) as identity
    from runs
    semi join (from runs select run group by run having min(pod) < max(pod) or min(trace_id) < max(trace_id)) using (run)
),
-- The kind of recorder that tells the most requests apart defines them. Each other record joins the nearest.
anchors as (
    from contested
    semi join (
        select run, arg_max(kind, (requests, kind)) as kind
        from (select run, kind, count(distinct identity) as requests from contested group by all)
        group by run
    ) using (run, kind)
),
joined as (
    select r.load_id, r.position, r.run, coalesce(
        arg_min(a.identity, (a.identity <> r.identity, abs(micros(a.start, r.start)) + abs(micros(a."end", r."end")), a.identity)),
        any_value(r.identity)
    ) as identity
    from contested as r
    left join anchors as a on a.run = r.run and coalesce(a.pod = r.pod, true)
    group by all
),
ordered as (
    select * exclude (position, recency_load), row_number() over (
        partition by run order by snapshot_at, recency_load, list_position(['caller', 'gateway', 'engine'], recorded_by),
            trace_id, span_id, position
    ) as recency
    from (
        select *, if(bool_and(start = "end") over same, start, null) as snapshot_at,
            -- The order in which spans were loaded does not matter. The innermost recorder wins.
            if(trace_id is null, load_id, max(load_id) filter (where trace_id is not null) over same) as recency_load
        from runs
        left join joined using (run, load_id, position)
        window same as (partition by run)
    )
)
select request_id,
    arg_max(
        columns(* exclude (
            request_id, run, identity, snapshot_at, recency, is_sampled, task_id, trace_id, start, "end", output_tokens,
            model, cost, currency, team, service
        )),
        recency
    ),
    -- A client knows only the name that it asked for, and guesses the cost from that.
    arg_max(columns('^(model|cost|currency)$'), (recorded_by is distinct from 'caller', recency)),
    -- An engine's own labels may say only who runs it.
    arg_max(columns(['team', 'service']), (recorded_by is distinct from 'engine', recency)),
    bool_and(is_sampled is true) as is_sampled,
    arg_max(trace_id, (recorded_by is not distinct from 'caller', recency)) as trace_id,
    -- A trace is the task only if no record names one.
    arg_max(task_id, (task_id is distinct from trace_id, recorded_by is not distinct from 'caller', recency)) as task_id,
    coalesce(if(count_if(recorded_by = 'engine') > 1, min(start), null), arg_max(start, recency)) as start,
    coalesce(if(count_if(recorded_by = 'engine') > 1, max("end"), null), arg_max("end", recency)) as "end",
    coalesce(
        if(count_if(recorded_by = 'engine') > 1, sum(output_tokens) filter (where recorded_by = 'engine')::bigint, null),
        arg_max(output_tokens, recency)
    ) as output_tokens
from ordered
group by request_id, run, identity
