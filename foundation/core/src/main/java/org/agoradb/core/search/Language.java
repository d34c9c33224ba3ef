package org.agoradb.core.search;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import org.agoradb.core.error.Problem;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.util.ElisionFilter;

/** A way to cut text into stems, in lower case and without accents. Names go into stored definitions. */
public enum Language {
    /** Leaves words whole. */
    SIMPLE,
    DANISH,
    DUTCH,
    ENGLISH,
    FINNISH,
    FRENCH,
    GERMAN,
    HUNGARIAN,
    ITALIAN,
    NORWEGIAN,
    PORTUGUESE,
    ROMANIAN,
    RUSSIAN,
    SPANISH,
    SWEDISH;

    public static Language named(String name) {
        return Enums.getIfPresent(Language.class, Ascii.toUpperCase(name))
                .toJavaUtil()
                .orElseThrow(() -> Problem.NO_SUCH_OBJECT
                        .with("language", Ascii.truncate(name, 64, "…"))
                        .hint("The languages are " + Joiner.on(", ").join(values()) + "."));
    }

    /** In the order of the text. */
    public List<String> stems(String text) {
        List<String> stems = new ArrayList<>();
        try (TokenStream words = Analyzers.ALL.tokenStream(name(), Normalizer.normalize(text, Normalizer.Form.NFC))) {
            CharTermAttribute word = words.addAttribute(CharTermAttribute.class);
            words.reset();
            while (words.incrementToken()) {
                stems.add(word.toString());
            }
            words.end();
            return stems;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return Ascii.toLowerCase(name());
    }

    /** Takes a language's name for the field. Lucene is loaded only once somebody searches. */
    private static final class Analyzers extends Analyzer {
        static final Analyzer ALL = new Analyzers();

        Analyzers() {
            super(PER_FIELD_REUSE_STRATEGY);
        }

        @Override
        protected TokenStreamComponents createComponents(String field) {
            Language language = valueOf(field);
            Tokenizer words = new StandardTokenizer();
            TokenStream lower = new LowerCaseFilter(words);
            TokenStream bare = switch (language) {
                // Its stemmer knows no accents, whereas the others need them to tell an ending.
                case ENGLISH -> new EnglishPossessiveFilter(new ASCIIFoldingFilter(lower));
                case FRENCH -> new ElisionFilter(lower, FrenchAnalyzer.DEFAULT_ARTICLES);
                default -> lower;
            };
            TokenStream stems = language == SIMPLE
                    ? bare
                    : new SnowballFilter(bare, CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, field));
            return new TokenStreamComponents(words, new ASCIIFoldingFilter(stems));
        }
    }
}
