select month, amount, spellings from current_invoices() where load_id = $load_id and len(spellings) > 1 order by all
