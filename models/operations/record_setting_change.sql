insert into raw.setting_changes
select coalesce(max(id), 0) + 1, $title, $edits, $has_secrets, $takes_back, $now, $actor from raw.setting_changes
