package dev.firn.sidecar.redis;

import dev.firn.sidecar.dispense.Dispensary;
import dev.firn.sidecar.net.BusyPoll;
import dev.firn.sidecar.net.ConnectionLimit;

/** What all Redis connections use. */
record Shared(
        Dispensary dispensary, KnownDraws knownDraws, ConnectionLimit limit, BusyPoll busyPoll, long maxUnreadMs) {}
