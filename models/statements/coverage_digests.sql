-- For the build. One row per month: a hash of how long each workload was covered in and around it.
with spans as (select unnest($months) as month, unnest($starts) as start, unnest($ends) as "end"),
covered as (
    select s.month, c.workload, sum(micros(greatest(c.start, s.start), least(c."end", s."end"))) as micros
    from spans as s
    join published_coverage as c on c.start < s."end" and c."end" > s.start
    group by all
)
select month, md5(string_agg(workload || ' ' || micros, ',' order by workload)) from covered group by month
