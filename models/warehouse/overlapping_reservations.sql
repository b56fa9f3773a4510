-- One row per pair of a team's reservations that claim the same GPUs on one day, of which a load brought one.
with named as (select *, concat_ws(', ', team, cluster, gpu_model) as name from current_reservations() where gpus > 0)
select a.name as one, b.name as other, a.starts, b.starts as later, least(a.load_id, b.load_id) as first_load
from named as a
join named as b on a.team = b.team and (a.starts, a.name) < (b.starts, b.name)
    and (fits(a.cluster, b.cluster) or fits(b.cluster, a.cluster))
    and (fits_gpu(a.gpu_model, b.gpu_model) or fits_gpu(b.gpu_model, a.gpu_model))
where $load_id in (a.load_id, b.load_id) and b.starts <= if(a.name = b.name, a.given_end, a.ends)
order by all
