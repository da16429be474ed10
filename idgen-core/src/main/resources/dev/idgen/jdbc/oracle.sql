-- idgen's counters for Oracle.
create table idgen_segment (
    name        varchar2(128 char) not null primary key,
    max_id      number(19) default 0 not null,
    floor_id    number(19) default 0 not null,
    step        number(19) default 1 not null,
    stride      number(10) default 0 not null,
    residue     number(10) default 0 not null,
    birth       number(19) default 0 not null,
    description varchar2(255 char),
    updated_at  timestamp with time zone
);
