-- One row per day and workload whose engines named more than one model.
-- needs: published_model_workloads
select day, workload from published_model_workloads where day between $first_day and $last_day group by all having count(*) > 1
