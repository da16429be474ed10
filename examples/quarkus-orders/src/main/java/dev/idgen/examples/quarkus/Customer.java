package dev.idgen.examples.quarkus;

import io.quarkus.hibernate.orm.panache.PanacheEntity;
import jakarta.persistence.Entity;

/** Inherits an id with {@code @GeneratedValue}, which {@code idgen.hibernate.replace} gives to idgen. */
@Entity
public class Customer extends PanacheEntity {}
