-- An idempotency key belongs to a team, and outlives its tokens. An admin's belongs to the token's name.
alter table keys rename column token to scope;
insert or ignore into keys
select 'team:' || name_key(team.value), k.key, k.digest, k.push, k.received_at
from keys as k
join tokens as t on t.name = k.scope and k.received_at between t.created_at and coalesce(t.revoked_at, '9')
join json_each(t.teams) as team on team.value is not null;
create index pushes_by_sender on pushes (teams, size);
pragma user_version = 1
