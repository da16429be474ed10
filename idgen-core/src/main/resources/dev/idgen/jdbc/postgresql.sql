-- idgen's counters for PostgreSQL.
create table idgen_segment (
    name        varchar(128) not null primary key,
    max_id      bigint default 0 not null,
    floor_id    bigint default 0 not null,
    step        bigint default 1 not null,
    stride      integer default 0 not null,
    residue     integer default 0 not null,
    birth       bigint default 0 not null,
    description varchar(255),
    updated_at  timestamp with time zone
);
