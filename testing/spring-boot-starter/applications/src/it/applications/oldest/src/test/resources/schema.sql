create table purchase (id bigint auto_increment primary key, item varchar(20));
insert into purchase values (40, 'tea');
