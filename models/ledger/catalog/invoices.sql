-- One row a month, cluster and invoice item.
-- publish: whole, visible to admins
select month, cluster, item, amount, load_id
from raw.invoices
qualify row_number() over (partition by month, cluster, item order by load_id desc, rowid desc) = 1
