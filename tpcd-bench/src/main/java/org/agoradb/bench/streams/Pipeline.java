package org.agoradb.bench.streams;

import java.io.IOException;
import java.sql.SQLException;

/** One job on one engine. One thread sends, and another receives. */
interface Pipeline extends AutoCloseable {
    enum Job {
        WINDOW,
        FILTER
    }

    /** Some ticks' count and summed price or, from the filter, one tick's number and price. */
    record Result(long number, long price) {}

    /** The ticks from one number up to another, as one batch. */
    void send(long from, long to) throws IOException, SQLException;

    Result receive() throws IOException, SQLException;

    @Override
    void close() throws IOException, SQLException;
}
