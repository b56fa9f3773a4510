delete from raw.deliveries where channel = $channel and what = $what and key = $key and status <> 'sent';
insert into raw.deliveries
values ($channel, $what, $key, $day, $team, $title, $status, $error, $attachments, $tried_at, $tried_by)
