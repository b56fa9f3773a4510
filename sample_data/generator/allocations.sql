-- One row per hour: its step of OpenCost's `/allocation` response, as JSON. `stamp` writes a time of the period.
with costed as (
    select *,
        {'start': stamp(hour * 3600), 'end': stamp(hour * 3600 + 3600)} as "window",
        round(host_cost * $cpu_share, 5) as cpu, round(host_cost * (1 - $cpu_share), 5) as ram,
        round(gpu_cost, 5) as gpu, round(gpu_cost + host_cost, 5) as total
    from (from pods union all by name from idle)
),
entries as (
    select hour, concat_ws('/', cluster, node, namespace, pod, 'main') as key, to_json({
        'name': key, 'window': "window", 'start': stamp(start), 'end': stamp("end"), 'minutes': round(("end" - start) / 60, 5),
        'properties': {
            'cluster': cluster, 'node': node, 'namespace': namespace, 'pod': pod, 'container': 'main',
            'controller': name, 'controllerKind': kind, 'labels': labels::json
        },
        'gpuCount': gpus, 'gpuHours': round(gpu_hours, 5),
        'gpuAllocation': case when gpus > 0 then {'gpuModel': gpu_model, 'gpuUsageAverage': round(activity, 3)} end,
        'cpuCost': cpu, 'ramCost': ram, 'gpuCost': gpu, 'totalCost': total
    }) as entry
    from costed
    where pod is not null
    union all
    select hour, cluster || '/__idle__' as key, to_json({
        'name': key, 'properties': {'cluster': cluster}, 'window': "window", 'start': "window".start, 'end': "window"."end",
        'minutes': 60, 'gpuHours': 0, 'cpuCost': cpu, 'ramCost': ram, 'gpuCost': gpu, 'totalCost': total
    })
    from costed
    where pod is null
)
select '{' || string_agg('"' || key || '":' || entry, ',') || '}' from entries group by hour order by hour
