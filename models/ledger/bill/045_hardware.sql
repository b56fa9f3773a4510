-- One row per day, cluster and way that its machines are labelled: how their cards are shared.
-- The labels are those of NVIDIA's GPU feature discovery, and GKE's.
with labelled as (
    select hardware, day, cluster, gpu_model,
        json_merge_patch(coalesce(labels, '{}'), coalesce(node_labels, '{}'))::map(varchar, varchar) as label
    from (select distinct hardware, day, cluster, gpu_model, labels, node_labels from machines)
),
profiled as (
    select *, coalesce(label['nvidia_com_gpu_product'], gpu_model, label['cloud_google_com_gke_accelerator']) as product,
        list_distinct([
            mig_slices(entry.key) for entry in map_entries(label)
            if entry.key glob 'nvidia_com_mig_*_count' and entry.value <> '0'
        ]) as mixed_profiles,
        [
            {slices: mig_slices(entry.key), replicas: try_cast(entry.value as integer)} for entry in map_entries(label)
            if entry.key glob 'nvidia_com_mig_*_replicas'
        ] as sliced_profiles
    from labelled
)
select hardware, day, cluster, label, product,
    if(regexp_matches(product, '(?i)\bA30\b|RTX.PRO.6000'), 4, 7) as card_slices,
    coalesce(mig_slices(product), mig_slices(label['cloud_google_com_gke_gpu_partition_size'])) as single_slices,
    case when len(mixed_profiles) = 1 then mixed_profiles[1] end as only_slices,
    len(mixed_profiles) > 0 as is_mixed, sliced_profiles,
    try_cast(label['nvidia_com_gpu_count'] as integer) as labelled_count,
    try_cast(label['nvidia_com_gpu_replicas'] as integer) as nvidia_replicas,
    try_cast(label['cloud_google_com_gke_max_shared_clients_per_gpu'] as integer) as gke_replicas
from profiled
