-- One row per invoice item in force, and currency, that took the place of another amount. Amounts are as loaded.
-- publish: whole, visible to admins
-- needs: raw.invoices
with sums as (
    select month, name_key(i.cluster) as cluster_key, name_key(i.item) as item_key, upper(i.currency) as currency,
        load_id, l.name, min(i.cluster) as cluster, min(i.item) as item, sum(amount)::decimal(28, 9) as amount
    from raw.invoices as i
    join raw.loads as l on l.id = i.load_id
    where not l.is_pull and not l.adds
    group by month, cluster_key, item_key, upper(i.currency), load_id, l.name
),
ranked as (
    select *, dense_rank() over (partition by month, cluster_key, item_key order by load_id desc) as age from sums
)
select month, new.cluster, new.item, new.load_id, new.name, new.amount, new.currency,
    old.load_id as old_load_id, old.name as old_name, old.amount as old_amount, old.currency as old_currency
from ranked as new
join ranked as old using (month, cluster_key)
where new.age = 1 and old.age = 2 and old.item_key is not distinct from new.item_key
    and new.amount <> 0 and old.amount not in (0, new.amount)
