-- One row per kind of hardware that a rate fits: an hour of one card, in its cluster's currency.
-- needs: raw.rates
with fitting as (
    select h.hardware, h.day, h.cluster, r.gpu_hourly, coalesce(r.currency, $stored_currency) as currency,
        len(concat(r.cluster, r.gpu_model, r.node_label)) as detail
    from hardware as h
    join current_rates() as r on r.gpu_hourly is not null and h.day between r.starts and r.ends
    where fits(r.cluster, h.cluster)
        -- DCGM writes a model with spaces, and a node's label with dashes and with how it is shared.
        and (
            fits(replace(r.gpu_model, ' ', '-'), replace(h.product, ' ', '-'))
            or fits(replace(r.gpu_model, ' ', '-'), regexp_replace(replace(h.product, ' ', '-'), '-(MIG-.*|SHARED)$', ''))
        )
        and (r.node_label is null or len([
            1 for entry in map_entries(h.label)
            if lower(entry.key) = regexp_replace(trim(split_part(r.node_label, '=', 1)), '[^a-z0-9_]', '_', 'g')
                and fits(regexp_replace(r.node_label, '^[^=]*=', ''), entry.value)
        ]) > 0)
    qualify rank() over (partition by h.hardware order by r.selectors desc, r.starts desc) = 1
),
converted as (
    select *, gpu_hourly * exchange_rate(currency, day, $currency) / coalesce(exchange, 1) as hourly
    from fitting
    left join cluster_exchange using (day, cluster)
)
select hardware, arg_max(hourly, (detail, hourly)) as hourly, count(distinct hourly) > 1 as is_tied
from converted
group by hardware
