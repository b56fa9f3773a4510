-- `sweep_inputs` as Spark's results store them: after a slash, `layout` has a digest of the window's cuts too.
-- view
select i.* replace (i.layout || '/' || c.digest as layout)
from sweep_inputs as i
join (
    select workload_window, md5(list_sort(list(concat_ws('|', pod, kind, epoch_us(start), epoch_us("end"))))::varchar) as digest
    from window_cuts
    group by all
) as c using (workload_window)
