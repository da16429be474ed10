@NullMarked
package dev.idgen.examples.mybatis;

import org.jspecify.annotations.NullMarked;
