-- SQLite, because many small writes must be safe on disk while a load holds the warehouse.
create table if not exists tokens (
    hash text primary key,
    name text not null,
    teams text not null, -- JSON: a list, or null for an admin
    can_write integer not null,
    created_at text not null,
    created_by text not null,
    revoked_at text
);
create unique index if not exists one_token_a_name on tokens (name) where revoked_at is null;

-- A push stays until its rows are in the warehouse. The rowid is the order of arrival.
create table if not exists pushes (
    id text not null unique,
    token text not null,
    teams text not null,
    kind text not null,
    received_at text not null,
    size integer not null,
    batch text, -- the digest of the load that it was last tried in
    refusal text, -- set if the warehouse would not take it
    rows text not null -- JSON
);
create index if not exists pushes_by_state on pushes (refusal, size);

create table if not exists keys (
    token text not null,
    key text not null,
    digest text not null,
    push text not null,
    received_at text not null,
    primary key (token, key)
) without rowid;
create index if not exists keys_by_age on keys (received_at);
