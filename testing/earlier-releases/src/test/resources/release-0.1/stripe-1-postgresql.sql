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
INSERT INTO public.idgen_segment VALUES ('idgen:stripe', 4, 0, 1, 3, 1, 0, 'idgen-stripe/1 ready from=1 32a9bbb1ac77,9d30571e905a,aca62afdb04e', '2026-12-31 09:28:11.227569+00');
INSERT INTO public.idgen_segment VALUES ('orders', 98998, 0, 1000, 3, 1, 6880633363320640850, '', '2026-12-31 09:28:11.691228+00');
INSERT INTO public.idgen_segment VALUES ('inv-2026-', 325, 0, 10, 3, 1, 5482624706262683106, '', '2026-12-31 09:28:12.374753+00');
INSERT INTO public.idgen_segment VALUES ('tickets', 9007199254741042, 9007199254740993, 10, 3, 1, 4863635605416156250, '', '2026-12-31 09:28:12.865006+00');
ALTER TABLE ONLY public.idgen_segment
    ADD CONSTRAINT idgen_segment_pkey PRIMARY KEY (name);
