package dev.idgen.mybatis;

import java.util.Map;

/**
 * What the plugin will do with a configuration's statements, as far as their SQL is known without a call. That leaves
 * out SQL providers and statements with <code>${...}</code>.
 *
 * @param tables the tables that those statements give ids, each with a description of its counter, such as {@code the
 *     key "orders"}
 * @param refusals the statements that will be refused when their rows need ids, each with the reason and the fix
 */
public record Inspection(Map<String, String> tables, Map<String, String> refusals) {}
