-- The names by which our own models go: on their engines' metrics, in the settings, and as workloads with traffic.
select model from model_workloads
union select model from model_routes where pattern <> 'external'
union select unnest([workload, string_split(workload, '/')[-1]]) from (select distinct workload from serving_daily)
