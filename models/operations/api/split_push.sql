-- Sets aside some of a push's rows, as a push of their own.
insert into pushes
select :new_id, token, teams, kind, received_at, length(:bad), null, :refusal, :bad from pushes where id = :id;
update pushes set rows = :good, size = length(:good) where id = :id;
delete from pushes where id = :id and rows = '[]'
