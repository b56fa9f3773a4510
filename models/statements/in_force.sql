-- For the build. One row per closed month, with its ledger as it was last worked out.
select s.id, s.month, s.settings, l.revision, l.basis, l.costs
from raw.statements as s
left join raw.closed_ledgers as l on l.statement_id = s.id
where s.reopened_at is null
order by s.month
