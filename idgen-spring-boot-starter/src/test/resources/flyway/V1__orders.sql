create table orders (id bigint primary key, customer varchar(50));
insert into orders (id, customer) values (195, 'seed');
