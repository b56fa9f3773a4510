select c.id, c.changed_at, c.changed_by, c.title, c.edits, c.has_secrets,
    (select max(later.id) from setting_changes as later where later.takes_back = c.id) as taken_back_by
from setting_changes as c
order by c.id desc
