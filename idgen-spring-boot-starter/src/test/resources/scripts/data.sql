insert into orders (id, customer) values (195, 'seed');
