create table raw.rates (
    load_id integer not null, starts date not null, ends date, currency varchar,
    gpu_hourly decimal(28, 9), cluster varchar, gpu_model varchar, node_label varchar, model varchar,
    input_per_million decimal(28, 9), output_per_million decimal(28, 9), cached_input_per_million decimal(28, 9)
);

-- A rate converts into the currency that the home had when it was loaded, and says nothing about another.
create table raw.exchange_rates (
    load_id integer not null, month varchar not null, currency varchar not null, rate double not null,
    home_currency varchar
);

alter table raw.invoices add column currency varchar;
alter table raw.assets add column labels varchar;
alter table raw.allocations add column is_gpu_shared boolean;

-- What Prometheus says, hour by hour, of the pods that hold part of a card. The bill needs it, so unlike
-- metrics it outlives compaction.
create table raw.card_parts (
    load_id integer not null, window_start timestamp not null, window_end timestamp not null,
    cluster varchar, namespace varchar, pod varchar not null,
    mig_slices double, shares double, node_shares double, node_labels varchar
);

alter table raw.allocations alter total_cost type decimal(24, 9);
alter table raw.allocations alter gpu_cost type decimal(24, 9);
alter table raw.assets alter total_cost type decimal(24, 9);
alter table raw.assets alter gpu_cost type decimal(24, 9);
