@NullMarked
package dev.idgen.examples.service;

import org.jspecify.annotations.NullMarked;
