-- The recorded notes, with those that were swept elsewhere.
from recorded_notes
union all by name
select workload_window, untimed, checks, check_input, check_output
from stored_sweeps anti join recorded_notes using (workload_window)
where part = 'window' and checks is not null
