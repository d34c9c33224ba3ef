package org.agoradb.sitemanager.image;

import com.google.common.collect.Comparators;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.agoradb.core.error.Problem;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.search.Trigrams;
import org.agoradb.core.time.Timestamp;
import org.agoradb.storage.ChangeConsumer;
import org.agoradb.storage.FragmentState;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.search.Weight;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/**
 * One text index of one fragment. It has every version that is kept, so it serves any snapshot, and leaves it to the image
 * to say which of them that sees.
 */
final class TextIndex implements Closeable {
    static final String STEMS = "stems";
    static final String TRIGRAMS = "trigrams";

    private static final String ROW = "row";
    private static final String DIED = "died";

    /** The key of the time that it has reached. Another release of Lucene may stem otherwise, and then starts afresh. */
    private static final String APPLIED = "applied by " + Version.LATEST;

    private static final int BUFFER_MB = 4;

    private final IndexDefinition definition;
    private final FSDirectory directory;
    private final IndexWriter writer;
    private final SearcherManager searchers;
    private Timestamp applied = Timestamp.ORIGIN;
    private Timestamp forgotten = Timestamp.ORIGIN;

    TextIndex(Path folder, IndexDefinition definition) throws IOException {
        this.definition = definition;
        directory = FSDirectory.open(folder);
        writer = new IndexWriter(
                directory,
                new IndexWriterConfig()
                        .setRAMBufferSizeMB(BUFFER_MB)
                        .setMergeScheduler(new SerialMergeScheduler())
                        .setCommitOnClose(false));
        searchers = new SearcherManager(writer, null);
        for (Map.Entry<String, String> note : writer.getLiveCommitData()) {
            applied = note.getKey().equals(APPLIED) ? new Timestamp(Long.parseLong(note.getValue())) : applied;
        }
    }

    /** Applies the commits up to the fragment's watermark, unless it has all those up to {@code needed}. */
    synchronized void catchUp(Images images, Layout layout, Timestamp needed, Runnable check) throws IOException {
        FragmentState state = state(images, layout);
        boolean sound = !applied.isAfter(state.lastCommit());
        if (sound && !(needed.isAfter(applied) && state.lastCommit().isAfter(applied))) {
            return;
        }
        Timestamp target = Comparators.min(images.transactions().watermark(layout.fragment()), state.lastCommit());
        if (!sound || !state.keeps(applied) || applied.equals(Timestamp.ORIGIN)) {
            writer.deleteAll();
            applied = Timestamp.ORIGIN;
        }
        try {
            images.storage()
                    .reader()
                    .changes(
                            layout.fragment(),
                            layout.table(),
                            applied,
                            target,
                            new Entries(
                                    layout.table().position(definition.columns().get(0)), check));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        if (!applied.equals(Timestamp.ORIGIN) && !state(images, layout).keeps(applied)) {
            // What it had yet to read was collected meanwhile.
            catchUp(images, layout, needed, check);
            return;
        }
        applied = Comparators.max(applied, target);
        searchers.maybeRefreshBlocking();
    }

    /** Drops the versions that have been collected, and writes all else to the disk. */
    synchronized void save(FragmentState state) throws IOException {
        if (writer.hasUncommittedChanges() || state.forgotten().isAfter(forgotten)) {
            forgotten = state.forgotten();
            writer.deleteDocuments(NumericDocValuesField.newSlowRangeQuery(DIED, 0, forgotten.micros()));
            writer.setLiveCommitData(
                    Map.of(APPLIED, String.valueOf(applied.micros())).entrySet());
            writer.commit();
        }
    }

    /** Gives the ids of the rows that a query finds. */
    void find(Query query, LongConsumer rows) throws IOException {
        IndexSearcher searcher = searchers.acquire();
        try {
            Weight weight = searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
            for (LeafReaderContext part : searcher.getIndexReader().leaves()) {
                Scorer found = weight.scorer(part);
                DocIdSetIterator entries = found == null ? DocIdSetIterator.empty() : found.iterator();
                NumericDocValues ids = DocValues.getNumeric(part.reader(), ROW);
                while (entries.nextDoc() != DocIdSetIterator.NO_MORE_DOCS && ids.advanceExact(entries.docID())) {
                    rows.accept(ids.longValue());
                }
            }
        } finally {
            searchers.release(searcher);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (directory;
                writer) {
            searchers.close();
        }
    }

    private static FragmentState state(Images images, Layout layout) {
        return images.state(layout)
                .orElseThrow(() -> Problem.STALE.with(layout.table().name()));
    }

    /** A change may come twice, if an earlier try was stopped halfway. */
    private final class Entries implements ChangeConsumer {
        private final int position;
        private final Runnable check;

        Entries(int position, Runnable check) {
            this.position = position;
            this.check = check;
        }

        @Override
        public void inserted(long rowId, Timestamp at, List<@Nullable Object> values) {
            check.run();
            if (values.get(position) instanceof String text) {
                Document entry = new Document();
                entry.add(new StringField(ROW, Long.toString(rowId), Field.Store.NO));
                entry.add(new NumericDocValuesField(ROW, rowId));
                entry.add(new NumericDocValuesField(DIED, Layout.NEVER));
                Set.copyOf(definition.language().orElseThrow().stems(text))
                        .forEach(stem -> entry.add(new StringField(STEMS, stem, Field.Store.NO)));
                Trigrams.of(text).forEach(trigram -> entry.add(new StringField(TRIGRAMS, trigram, Field.Store.NO)));
                try {
                    writer.updateDocument(new Term(ROW, Long.toString(rowId)), entry);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }

        @Override
        public void deleted(long rowId, Timestamp at) {
            try {
                writer.updateNumericDocValue(new Term(ROW, Long.toString(rowId)), DIED, at.micros());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
