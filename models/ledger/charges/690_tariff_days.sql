-- One row per billed day and workload with a tariff: its owner, and its prices a million in the home's currency.
-- publish: by month, visible to admins
-- needs: raw.tariffs
with chosen as (
    select n.day, n.cluster, n.namespace, n.workload, t.* exclude (workload)
    from (from published_workload_names where day between $first_day and $last_day) as n
    join current_tariffs() as t on n.day between t.starts and t.ends and names_workload(t.workload, name_key(n.name))
    qualify row_number() over (partition by n.day, n.workload order by t.starts desc, len(t.workload) desc, t.workload) = 1
),
owners as (
    select day, workload, arg_max(owner, (cost, pod)) as owner, arg_max(service, (cost, pod)) as service
    from published_pods
    semi join chosen using (day, workload)
    group by all
)
select day, cluster, namespace, workload, owner, service, load_id,
    money(input_per_million * worth) as input_price, money(output_per_million * worth) as output_price,
    money(coalesce(cached_input_per_million, input_per_million) * worth) as cached_price
from (select *, exchange_rate(coalesce(currency, $stored_currency), day, $currency) as worth from chosen)
join owners using (day, workload)
