update raw.statements
set reopened_at = $now, reopened_by = $actor, reopened_because = $reason
where month = $month and reopened_at is null
returning id
