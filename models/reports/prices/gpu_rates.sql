select starts, ends, cluster, gpu_model, node_label, gpu_hourly, currency
from rates
where model is null
order by starts desc, cluster, gpu_model, node_label
