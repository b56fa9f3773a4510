-- One row per pod's window in which its gauge was `stuck`, or its engine `hung`, with that share of its life.
-- publish: by month, visible to admins
-- needs: stalled_samples
select day, pod_window, doubt, sum(nanos) / 1000 / max(micros(life_start, life_end)) as share
from (select pod_window, unnest(['stuck_gauge', 'hung_engine']) as doubt, unnest([stuck, hung]) as nanos from segment_times)
join evidence using (pod_window)
where nanos > 0
group by day, pod_window, doubt
