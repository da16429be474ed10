-- The statements of the guides. Each stands alone; this is no script to run as a whole.

-- list the AUTO_INCREMENT tables
select table_name from information_schema.columns
where table_schema = database() and extra like '%auto_increment%';

-- show a counter
select name, max_id from idgen_segment where name = 'orders';

-- list the keys in use
select name from idgen_segment where name not like 'idgen:%';

-- show the counters of a sharded table
select name, max_id from idgen_segment where name like 'orders%';

-- show the counters of business numbers
select name, max_id from idgen_segment where name like 'inv-%';

-- show Leaf's counters
select biz_tag, max_id from leaf_alloc;

-- raise a counter
update idgen_segment
set max_id = greatest(max_id, 5000000), floor_id = greatest(floor_id, 5000000)
where name = 'orders';

-- create a raised counter
insert into idgen_segment (name, max_id, floor_id) values ('orders', 5000000, 5000000);
