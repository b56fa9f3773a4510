-- One row per month, cluster and invoice item, in the home's currency.
-- publish: whole, visible to admins
-- needs: raw.invoices
select month, min(cluster) as cluster, min(item) as item,
    sum(
        case
            when currency = $currency then amount
            else (amount * exchange_rate(currency, (month || '-01')::date, $currency))::decimal(28, 9)
        end
    )::decimal(28, 9) as amount,
    max(load_id) as load_id
from (select * replace (coalesce(currency, $stored_currency) as currency) from current_invoices())
group by month, name_key(cluster), name_key(item)
