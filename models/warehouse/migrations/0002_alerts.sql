-- What admins said of alerts and recommendations. Both are worked out from the ledger, so a mark names its subject
-- and day. One on a recommendation has its id as `subject`, its JSON as `advice`, and the load that logged its change.
create table raw.marks (
    id integer not null, action varchar not null, topic varchar not null, team varchar, service varchar,
    day date not null, kinds varchar[] not null, until date, note varchar,
    marked_at timestamp not null, marked_by varchar not null,
    subject varchar, advice varchar, made_at timestamp, load_id integer
);

-- Each message to a channel. Its row is written before it is sent, so that a crash cannot lose it.
create table raw.deliveries (
    channel varchar not null, what varchar not null, key varchar not null, day date not null, team varchar,
    title varchar not null, status varchar not null, error varchar, attachments varchar,
    tried_at timestamp not null, tried_by varchar not null
);
