-- A pull's nodes are left out where its bill was: in hours that are stored under the cluster's earlier name.
delete from raw.assets as new
where load_id = $load_id
    and exists (
        from raw.assets as old
        where old.cluster <> new.cluster and old.node = new.node and old.window_start = new.window_start
            and old.window_start between $covers_from - interval 1 day and $covers_to
    )
    and not exists (
        from raw.allocations as a
        where a.cluster = new.cluster and a.window_start < $covers_to and a.window_end > $covers_from
    )
