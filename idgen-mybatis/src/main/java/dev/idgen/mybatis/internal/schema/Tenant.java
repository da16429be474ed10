package dev.idgen.mybatis.internal.schema;

import org.jspecify.annotations.Nullable;

/** Where a connection looks for a table whose name is not qualified. */
record Tenant(
        @Nullable String url,
        @Nullable String catalog,
        @Nullable String schema) {
    /** Without the URL, which may hold a password. */
    @Override
    public String toString() {
        return "database " + catalog + (schema == null ? "" : ", schema " + schema);
    }
}
