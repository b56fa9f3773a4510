-- One row per unbroken period of a pod day in which request records or metrics showed its work, or did not, with its
-- first and last busy instant. The gaps between spans are found from these.
-- publish: by month, visible to admins
-- needs: priced_spans
with work as (
    select span, make_timestamp(min(first_at)) as first_busy, make_timestamp(max(last_at)) as last_busy,
        (max(last_at) - min(first_at) - sum(gap_micros)) / 1e6 as busy_seconds,
        sum(requests)::bigint as requests, sum(request_micros) / 1e6 as request_seconds, max(margin_micros) / 1e6 as margin_seconds
    from published_usage_gaps
    where day between $first_day and $last_day
    group by span
)
select * exclude (span) from priced_spans left join work using (span)
