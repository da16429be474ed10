create table customer (id bigint not null auto_increment primary key, label varchar(100), note text);
create table purchase (purchase_id int not null auto_increment primary key, label varchar(100), amount int default 1);
create table visit (id bigint not null auto_increment primary key, label varchar(100));
create table tag (customer_id bigint not null, label varchar(100) not null, primary key (customer_id, label));
