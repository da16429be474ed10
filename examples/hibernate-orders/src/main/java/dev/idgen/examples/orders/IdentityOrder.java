package dev.idgen.examples.orders;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** An {@link Order} whose id the database generates, for comparison. */
@Entity
@Table(name = "identity_orders")
class IdentityOrder {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long id;

    String customer = "";
}
