-- One row per namespace with pods that only the fallback owns, and the team that most of its other pods name.
with labelled as (
    select namespace, arg_max(owner, cost) as labelled_team
    from (
        select namespace, owner, sum(cost) as cost
        from ledger_daily
        where owner_rule like 'owner: label%'
        group by all
    )
    group by namespace
)
select namespace, sum(cost) as cost, list(distinct workload order by workload) as workloads, labelled_team
from ledger_daily
left join labelled using (namespace)
where owner_rule = 'owner: fallback' and team = owner and namespace is not null
group by all
having sum(cost) <> 0
order by sum(cost) desc, namespace
