//! Kills, full disks, races, broken messages, load and limits.
