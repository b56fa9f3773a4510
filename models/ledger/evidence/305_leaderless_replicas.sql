-- One row per pod window in a replica whose leads have neither a GPU nor evidence, as a Ray head often has not.
-- They cannot say what the GPUs did, so each pod stands alone, and they share only their holds.
-- needs: replica_pods
select pod_window, min(pod_window) over same as hold_group
from own_evidence
semi join replica_pods using (day, workload, pod)
window same as (partition by workload_window, replica)
qualify bool_and(evidence = 'none' and not has_gpu) filter (where is_lead) over same
