package org.agoradb.sitemanager.image;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.agoradb.core.plan.Column;
import org.agoradb.core.plan.Expression;
import org.agoradb.core.plan.Expression.Call;
import org.agoradb.core.plan.Expression.Literal;
import org.agoradb.core.plan.Operator.Scan;
import org.agoradb.core.plan.ScalarFunction;
import org.agoradb.core.schema.IndexDefinition;
import org.agoradb.core.schema.TableDefinition;
import org.agoradb.core.search.Keywords;
import org.agoradb.core.search.Language;
import org.agoradb.core.search.Trigrams;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;

/** A query of a text index that finds at least the rows which meet a condition. */
record Search(IndexDefinition index, Query query) {
    /** Lucene refuses a query of more than 1,024. */
    private static final int MOST_TERMS = 1000;

    /** Empty unless a text index can answer a part of the condition. */
    static Optional<Search> of(Expression condition, Scan scan, TableDefinition table) {
        return table.indexes().stream()
                .filter(index ->
                        index.language().isPresent() && scan.columnIds().containsAll(index.columns()))
                .flatMap(index -> new Translation(
                                scan.columns()
                                        .get(scan.columnIds()
                                                .indexOf(index.columns().get(0))),
                                index.language().get())
                        .whole(condition).map(query -> new Search(index, query)).stream())
                .findFirst();
    }

    private static final class Translation {
        private final Column column;
        private final Language language;
        private int terms;

        Translation(Column column, Language language) {
            this.column = column;
            this.language = language;
        }

        Optional<Query> whole(Expression condition) {
            try {
                return query(condition).filter(query -> terms <= MOST_TERMS);
            } catch (IndexSearcher.TooManyClauses e) {
                return Optional.empty();
            }
        }

        private Optional<Query> query(Expression condition) {
            if (!(condition instanceof Call call)) {
                return Optional.empty();
            }
            List<Expression> in = call.operands();
            return switch (call.function()) {
                case AND -> all(in.stream().map(this::query));
                case OR -> any(in.stream().map(this::query));
                case TEXT_MATCH ->
                    in.get(0).equals(column)
                                    && in.stream()
                                            .skip(1)
                                            .allMatch(value -> text(value).isPresent())
                            ? keywords(Keywords.of(
                                    text(in.get(1)).orElseThrow(),
                                    text(in.get(2)).orElseThrow(),
                                    text(in.get(3)).orElseThrow()))
                            : Optional.empty();
                case GREATER, GREATER_OR_EQUAL ->
                    in.get(1) instanceof Literal bound && bound.value() instanceof Double least
                            ? sought(in.get(0)).flatMap(text -> alike(text, least, call.is(ScalarFunction.GREATER)))
                            : Optional.empty();
                default -> Optional.empty();
            };
        }

        private Optional<Query> keywords(Keywords keywords) {
            return keywords.language() != language
                    ? Optional.empty()
                    : any(keywords.choices().stream()
                            .map(wishes -> all(wishes.stream()
                                    .filter(Keywords.Wish::wanted)
                                    .map(wish -> any(wish.phrases().stream()
                                            .map(phrase ->
                                                    all(phrase.stream().map(stem -> term(TextIndex.STEMS, stem)))))))));
        }

        /** The constant whose similarity to the column an expression gives. */
        private Optional<String> sought(Expression measure) {
            List<Expression> in = measure.operands();
            if ((measure.is(ScalarFunction.SIMILARITY) || measure.is(ScalarFunction.STRICT_WORD_SIMILARITY))
                    && in.get(1).equals(column)) {
                return text(in.get(0));
            }
            return measure.is(ScalarFunction.SIMILARITY) && in.get(0).equals(column)
                    ? text(in.get(1))
                    : Optional.empty();
        }

        /** A similarity is at most the share of the sought trigrams that a text has. */
        private Optional<Query> alike(String text, double least, boolean strictly) {
            Set<String> trigrams = Trigrams.of(text);
            BooleanQuery.Builder enough = new BooleanQuery.Builder()
                    .setMinimumNumberShouldMatch(Math.max(1, (int) (least * trigrams.size())));
            trigrams.forEach(
                    trigram -> enough.add(term(TextIndex.TRIGRAMS, trigram).orElseThrow(), BooleanClause.Occur.SHOULD));
            return least > 0 || (strictly && least == 0) ? Optional.of(enough.build()) : Optional.empty();
        }

        private Optional<Query> term(String field, String text) {
            terms++;
            return Optional.of(new TermQuery(new Term(field, text)));
        }

        /** An empty part stands for every row. */
        private static Optional<Query> all(Stream<Optional<Query>> parts) {
            List<Query> known = parts.flatMap(Optional::stream).toList();
            return known.isEmpty() ? Optional.empty() : Optional.of(joined(known, BooleanClause.Occur.FILTER));
        }

        private static Optional<Query> any(Stream<Optional<Query>> parts) {
            List<Optional<Query>> each = parts.toList();
            return each.contains(Optional.empty())
                    ? Optional.empty()
                    : Optional.of(joined(each.stream().map(Optional::get).toList(), BooleanClause.Occur.SHOULD));
        }

        private static Query joined(List<Query> parts, BooleanClause.Occur how) {
            BooleanQuery.Builder query = new BooleanQuery.Builder();
            parts.forEach(part -> query.add(part, how));
            return query.build();
        }

        private static Optional<String> text(Expression value) {
            return value instanceof Literal literal && literal.value() instanceof String text
                    ? Optional.of(text)
                    : Optional.empty();
        }
    }
}
