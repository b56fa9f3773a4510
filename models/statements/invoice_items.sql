select cluster, item, amount, load_id from invoices where month = $month order by cluster, amount desc, item
