package dev.idgen.faults;

/** Ids that a process handed out, and the reservation that they came from. */
record IssuedIds(History node, Run run, Event.Reserved reservation) {}
