create table orders (id bigint primary key, customer varchar(50));
create table cart (id bigint primary key, customer varchar(50));
create table line (id int primary key, item varchar(20), cart bigint, cart_key int);
insert into orders values (195, 'Ada');
insert into cart values (70, 'Ada');
