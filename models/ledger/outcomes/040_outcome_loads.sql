-- One row per day, load and service that has records, replaced ones included. Coverage comes from these.
-- publish: by month, visible by service
-- needs: raw.outcomes
select day, load_id, service, count(*) as records, count(*) filter (where task_id is null) as unnamed_records
from outcome_records
join billed_stretches on hour = hour_of(moment) and moment >= start and moment < "end"
group by all
