//! Confinement, rules, guards and the audit log.
