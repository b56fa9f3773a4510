-- A dated fact revises the stored facts that it bears on, so a row with no end reaches no day without data.
-- `kind` is theirs, and `revised` is what the change counts as, which says what stage is built again.
insert into raw.revisions
with reach as (
    select kind, revised, start_of(first_day, $timezone) as since,
        start_of(last_day + 1, $timezone) - interval 1 microsecond as until
    from dated_reach
)
select $revision, $load_id, revised, min(greatest(start, since)), max(least("end", until)), 0
from reach
join raw.revisions using (kind)
where "end" >= since and start <= until
group by revised, greatest(start, since)::date
