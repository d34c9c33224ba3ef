package org.agoradb.bidder;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Context;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.agoradb.core.wire.Outlet;
import org.agoradb.proto.Contract;
import org.agoradb.proto.Delivery;
import org.agoradb.proto.Quotes;

/**
 * The way back to the buyer for one contract. Its answer goes first, once there is one for every task: the buyer reads
 * no rows until then.
 */
final class Deliveries {
    private final Outlet<Delivery> buyer;
    private final boolean answerWanted;
    private final int tasks;
    private final Delivery.Answer.Builder answer = Delivery.Answer.newBuilder();
    private final CountDownLatch answered = new CountDownLatch(1);
    private final AtomicInteger unfinished;

    Deliveries(Outlet<Delivery> buyer, Contract contract) {
        this.buyer = buyer;
        this.answerWanted = contract.getAnswerWanted();
        this.tasks = contract.getItemsCount();
        this.unfinished = new AtomicInteger(tasks);
        buyer.allowCompression();
        buyer.whenAbandoned(answered::countDown);
    }

    /** A refusal ends the contract. */
    synchronized void answer(List<Quotes.Quote> quotes) {
        answer.addAllQuotes(quotes);
        boolean refused = quotes.stream().anyMatch(quote -> !quote.hasBid());
        if (refused || answer.getQuotesCount() == tasks) {
            if (answerWanted) {
                buyer.send(Delivery.newBuilder().setAnswer(answer).build());
            }
            if (refused) {
                buyer.complete();
            }
            answered.countDown();
        }
    }

    /** Waits while the buyer is not reading. */
    void rows(Delivery.Rows rows) {
        Uninterruptibles.awaitUninterruptibly(answered);
        buyer.awaitRoom();
        buyer.send(Delivery.newBuilder().setRows(rows).build());
    }

    void finished(Delivery.Report report) {
        Uninterruptibles.awaitUninterruptibly(answered);
        buyer.send(Delivery.newBuilder().setReport(report).build());
        if (unfinished.decrementAndGet() == 0) {
            buyer.complete();
        }
    }

    void compress() {
        buyer.compress();
    }

    void failed(Throwable failure) {
        buyer.fail(failure);
        answered.countDown();
    }

    /** Runs an action once the call is over, however it ends. */
    void atEnd(Runnable action) {
        Context.current().addListener(ended -> action.run(), MoreExecutors.directExecutor());
    }
}
