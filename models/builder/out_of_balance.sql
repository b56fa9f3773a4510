from bill_windows
where (cost, gpu_cost, gpu_hours) is distinct from (ledger_cost, ledger_gpu_cost, ledger_gpu_hours)
limit 1
