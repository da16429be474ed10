create table if not exists orders (
  id bigint primary key,
  customer varchar(100) not null
);
