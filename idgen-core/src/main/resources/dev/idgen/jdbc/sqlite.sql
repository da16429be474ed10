-- idgen's counters for SQLite. Keep them in a file of their own: SQLite has one writer.
create table idgen_segment (
    name        text not null primary key,
    max_id      integer default 0 not null,
    floor_id    integer default 0 not null,
    step        integer default 1 not null,
    stride      integer default 0 not null,
    residue     integer default 0 not null,
    birth       integer default 0 not null,
    description text,
    updated_at  text
);
