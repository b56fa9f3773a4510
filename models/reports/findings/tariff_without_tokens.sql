select 'warning' as severity, sum(at_cost)::double as cost, workload as subject,
    format('Some traffic on {} has no token counts, so it stays at cost despite the tariff.', workload) as message,
    'Record every request, with input_tokens and output_tokens, and load them <how>.' as fix, 'load requests FILE' as command
from tariff_lines
where part = 'replaced' and in_view(day, cluster, team, service)
group by workload
having sum(at_cost) >= 0.01
