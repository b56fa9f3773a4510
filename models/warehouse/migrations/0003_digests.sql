-- A file's digest is now DATA:READING, and its first part cannot be recovered from an older one.
update raw.loads set digest = 'unknown:' || digest where not is_pull and digest not like 'pushes %';
