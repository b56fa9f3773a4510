-- One row per day, provider and hosted model, with the cluster of its lines. That is the name on the month's invoice,
-- so that no provider is billed under two. Calls that name no provider meet the invoice of their model's maker, or
-- else the month's only one, if no call of that day names its provider.
-- needs: hosted_models
with invoiced as (
    select month, list(cluster order by cluster) as clusters, list(api_cluster(cluster[5:]) order by cluster) as keys
    from (select distinct month, name_key(cluster) as cluster from current_invoices() where is_api(cluster))
    group by month
),
models as (
    select *, api_cluster(provider) as own, 'api:' || model_maker(model) as maker,
        list(api_cluster(provider)) over (partition by day) as named
    from hosted_models
)
select day, provider, model,
    coalesce(
        clusters[list_position(clusters, 'api:' || name_key(provider))],
        clusters[list_position(keys, own)],
        if(own = 'api:external', clusters[list_position(keys, maker)], null),
        case
            when own = 'api:external' and len(keys) = 1 and not list_contains(named, keys[1])
                and (maker is null or keys[1] in ('api:azure', 'api:bedrock', 'api:vertex_ai', 'api:openrouter'))
            then clusters[1]
        end,
        own
    ) as cluster
from models
left join invoiced on month = strftime(day, '%Y-%m')
