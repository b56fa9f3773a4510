begin immediate;

-- A token that either side has revoked stays revoked.
update main.tokens set revoked_at = (select revoked_at from backup.tokens as b where b.hash = tokens.hash)
where revoked_at is null;
insert or ignore into main.tokens select * from backup.tokens;

-- What was published since the backup is gone, so its keys must let it be sent again.
delete from main.keys where push not in (select id from main.pushes);
insert or ignore into main.keys select * from backup.keys;

create temp table later as select * from main.pushes order by rowid;
delete from main.pushes;
insert into main.pushes select * from backup.pushes order by rowid;
insert or ignore into main.pushes select * from later order by rowid;

commit;
