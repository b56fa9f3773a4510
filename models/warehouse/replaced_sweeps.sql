select count(*) as replaced
from (from raw.sweeps where load_id = $load_id) as new
semi join (from raw.sweeps where load_id < $load_id and part = 'window') as old using (workload, window_start)
