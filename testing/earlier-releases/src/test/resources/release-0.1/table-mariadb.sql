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
('idgen:witness:13408bb3-766b-47d0-9f5a-f670fcf38a4d',1798709285598,0,1,0,0,0,'','2026-12-31 09:28:05'),
('inv-2026-',322,0,10,1,0,5717304708900189094,'','2026-12-31 09:28:05'),
('orders',49500,0,1000,1,0,5167335250122029680,'','2026-12-31 09:28:05'),
('tickets',9007199254741013,9007199254740993,10,1,0,6817234040861219023,'','2026-12-31 09:28:05');
