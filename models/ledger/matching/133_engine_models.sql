-- One row per quarter of an hour and model that an engine gave on its metrics that day.
-- needs: published_model_workloads
select distinct model as engine_model, epoch_us(quarter) // 900000000 as quarter_number
from published_model_workloads
join days using (day), unnest(range(day_start, day_end, interval 15 minute)) as quarters (quarter)
