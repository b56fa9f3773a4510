-- The same as claims on the cluster's idle.
-- view
-- needs: reserved_idle
select day, window_start, window_end, cluster, team, cost, gpu_hours from reserved_idle where cost <> 0
