CREATE TABLE public.idgen_segment (
    name character varying(128) NOT NULL,
    max_id bigint DEFAULT 0 NOT NULL,
    floor_id bigint DEFAULT 0 NOT NULL,
    step bigint DEFAULT 1 NOT NULL,
    stride integer DEFAULT 0 NOT NULL,
    residue integer DEFAULT 0 NOT NULL,
    birth bigint DEFAULT 0 NOT NULL,
    description character varying(255),
    updated_at timestamp with time zone
);
INSERT INTO public.idgen_segment VALUES ('orders', 49500, 0, 1000, 1, 0, 5015244923465885565, '', '2026-12-31 09:28:07.199642+00');
INSERT INTO public.idgen_segment VALUES ('tickets', 9007199254741013, 9007199254740993, 10, 1, 0, 6278309052608381719, '', '2026-12-31 09:28:07.284758+00');
INSERT INTO public.idgen_segment VALUES ('inv-2026-', 462, 0, 10, 1, 0, 6892795377488532400, '', '2026-12-31 09:28:07.497636+00');
INSERT INTO public.idgen_segment VALUES ('idgen:witness:ca6d6461-54c0-4c8e-ba2b-8d629ad97482', 1798709287506, 0, 1, 0, 0, 0, '', '2026-12-31 09:28:07.542854+00');
ALTER TABLE ONLY public.idgen_segment
    ADD CONSTRAINT idgen_segment_pkey PRIMARY KEY (name);
