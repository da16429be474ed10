CREATE TABLE `idgen_segment` (
  `name` varchar(128) NOT NULL,
  `max_id` bigint(20) NOT NULL DEFAULT 0,
  `floor_id` bigint(20) NOT NULL DEFAULT 0,
  `step` bigint(20) NOT NULL DEFAULT 1,
  `stride` int(11) NOT NULL DEFAULT 0,
  `residue` int(11) NOT NULL DEFAULT 0,
  `birth` bigint(20) NOT NULL DEFAULT 0,
  `description` varchar(255) DEFAULT NULL,
  `updated_at` datetime DEFAULT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `idgen_segment` VALUES
('idgen:stripe',4,0,1,3,0,0,'idgen-stripe/1 ready from=1 32a9bbb1ac77,9d30571e905a,aca62afdb04e','2026-12-31 09:28:11'),
('idgen:witness:96908a83-3466-4078-9420-f77c7e119c78',1798709293653,0,1,0,0,0,'','2026-12-31 09:28:13'),
('inv-2026-',327,0,10,3,0,5714331950210944710,'','2026-12-31 09:28:13'),
('orders',99000,0,1000,3,0,5480466067976814743,'','2026-12-31 09:28:13'),
('tickets',9007199254741041,9007199254740993,10,3,0,6870155322331379785,'','2026-12-31 09:28:13');
