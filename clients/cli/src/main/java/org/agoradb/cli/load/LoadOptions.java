package org.agoradb.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.agoradb.reading.DateOrder;
import org.agoradb.reading.DecimalMark;
import org.agoradb.reading.ReadOptions;
import org.agoradb.reading.ReadOptions.EmptyRows;
import org.agoradb.reading.ReadOptions.FileFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What a user can say about the files. */
public final class LoadOptions {

    static final class Encoding implements ITypeConverter<Charset> {
        @Override
        public Charset convert(String name) {
            try {
                return ReadOptions.encodingOf(name);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    static final class Separator implements ITypeConverter<Character> {
        @Override
        public Character convert(String typed) {
            try {
                return ReadOptions.separatorOf(typed);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    @Option(
            names = "--format",
            paramLabel = "csv|tsv|tbl|json|parquet",
            description = "Default: by each file's name or first bytes.")
    @Nullable
    FileFormat format;

    @Option(
            names = "--encoding",
            converter = Encoding.class,
            paramLabel = "NAME",
            description = "As in windows-1252 or UTF-16. Default: UTF-8.")
    Charset encoding = UTF_8;

    @Option(
            names = "--separator",
            converter = Separator.class,
            paramLabel = "CHAR",
            description = "Default: the comma, semicolon, tab or bar that the file uses.")
    @Nullable
    Character separator;

    @Option(names = "--no-quotes", description = "Takes a double quote as an ordinary character.")
    boolean noQuotes;

    @Option(
            names = "--header-line",
            paramLabel = "N",
            description = "The line that names the columns. Default: the first after any title.")
    @Nullable
    Integer headerLine;

    @Option(names = "--no-header", description = "Takes the fields in the order of the table's columns.")
    boolean noHeader;

    @Option(
            names = "--skip-first",
            paramLabel = "N",
            description = "Leaves out each file's first N rows under its header, such as units.")
    @Nullable
    Integer skipFirst;

    @Option(
            names = "--skip-last",
            paramLabel = "N",
            description = "Leaves out each file's last N rows, such as totals.")
    @Nullable
    Integer skipLast;

    @Option(
            names = "--empty-rows",
            paramLabel = "keep|skip",
            description = "Whether a row of bare separators is a row of NULLs.")
    @Nullable
    EmptyRows emptyRows;

    @Option(names = "--ignore-extra-columns", description = "Leaves out the columns that the table lacks.")
    boolean ignoreExtraColumns;

    @Option(
            names = "--null",
            paramLabel = "TEXT",
            description = "Reads this as NULL where it is not quoted. Repeatable.")
    List<String> nulls = new ArrayList<>();

    @Option(names = "--trim", description = "Removes the blanks around text that is not quoted.")
    boolean trim;

    @Option(names = "--date-order", paramLabel = "dmy|mdy|ymd", description = "How to read a date such as 01/02/2026.")
    @Nullable
    DateOrder dateOrder;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "The mark before a number's fraction.")
    @Nullable
    DecimalMark decimal;

    @Option(names = "--round", description = "Rounds a number that has more decimal places than its column.")
    boolean round;

    @Option(names = "--escape-formulas", description = "Undoes the option of this name in agora sql.")
    boolean escapeFormulas;

    /** What is wrong with the options themselves. */
    public Optional<String> mistake() {
        if (headerLine != null && (headerLine < 1 || noHeader)) {
            return Optional.of("--header-line counts from 1, and cannot go with --no-header");
        } else if (Stream.of(skipFirst, skipLast)
                .anyMatch(rows -> rows != null && (rows < 0 || rows > ReadOptions.MOST_SKIPPED))) {
            return Optional.of("--skip-first and --skip-last must be from 0 to " + ReadOptions.MOST_SKIPPED);
        }
        return Optional.empty();
    }

    ReadOptions reading() {
        return new ReadOptions(
                format,
                encoding,
                separator,
                noQuotes,
                headerLine,
                noHeader,
                skipFirst,
                skipLast,
                emptyRows,
                nulls,
                trim,
                dateOrder,
                decimal,
                round,
                escapeFormulas);
    }
}
