-- One row per day, payer that a re-charge fits, and team that takes a part. What stays has no `to_team`.
-- `tied_with` is a split that fits as well as the one that won.
-- publish: by month, visible to admins
-- reused by: month try
-- needs: recharges
with payers as (
    select day, team, service, namespace, workload from policy_lines
    union select day, owner, service, namespace, workload from tariff_days
),
fitting as (
    select p.day, p.team, p.service, p.namespace, p.workload, r.selectors, r.starts, r.applies_to,
        list(distinct {'to_team': r.to_team, 'share': r.share, 'load_id': r.load_id}) as shares
    from recharges as r
    join (from payers left join published_workload_names using (day, namespace, workload)) as p
        on p.day between r.starts and r.ends
        and fits(r.team, p.team) and fits(r.service, p.service) and fits(r.namespace, p.namespace)
        and (fits(r.workload, coalesce(p.name, p.workload)) or fits('*/' || r.workload, coalesce(p.name, p.workload)))
    group by all
),
chosen as (
    select *, list_sum(list_transform(shares, lambda one: one.share)) as moved,
        case when lead((selectors, starts)) over best = (selectors, starts) then lead(applies_to) over best end
            as tied_with
    from fitting
    window best as (
        partition by day, team, service, namespace, workload
        order by selectors desc, starts desc, len(replace(applies_to, '*', '')) desc, applies_to
    )
    qualify row_number() over best = 1
),
parts as (
    select *, unnest(shares, max_depth := 2) from chosen
    union all by name
    -- Three shares of 0.3333333 are the whole.
    select *, 1 - moved as share from chosen where moved < 0.999999
)
select day, team, service, namespace, workload, starts, applies_to, tied_with, to_team, load_id, share as weight,
    sum(share) over (payer order by to_team, load_id, share rows unbounded preceding) as running,
    sum(share) over payer as total,
    format('recharge: {:g}% from {}, for {} since {}', round(100 * share / total, 2), team, applies_to, starts)
        as rule
from parts
where share > 0
window payer as (partition by day, team, service, namespace, workload)
