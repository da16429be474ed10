-- idgen's counters for SQL Server. The binary collation keeps different keys apart.
create table idgen_segment (
    name        nvarchar(128) collate Latin1_General_100_BIN2 not null primary key,
    max_id      bigint default 0 not null,
    floor_id    bigint default 0 not null,
    step        bigint default 1 not null,
    stride      integer default 0 not null,
    residue     integer default 0 not null,
    birth       bigint default 0 not null,
    description nvarchar(255),
    updated_at  datetime2
);
