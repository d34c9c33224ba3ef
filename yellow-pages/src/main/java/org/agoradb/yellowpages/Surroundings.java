package org.agoradb.yellowpages;

import com.google.common.base.Ticker;
import java.time.InstantSource;
import java.util.random.RandomGenerator;
import org.agoradb.storage.Records;

/** All that the yellow pages use of the world, so that a simulation can take its place. Ages are counted in beats. */
public record Surroundings(Dialer dialer, Records records, Ticker ticker, InstantSource wall, RandomGenerator random) {}
