package org.agoradb.transactions;

import static java.util.stream.Collectors.toSet;

import com.google.protobuf.ByteString;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.agoradb.core.id.FragmentId;
import org.agoradb.core.id.SiteId;
import org.agoradb.core.id.TableId;
import org.agoradb.core.time.Timestamp;
import org.agoradb.core.wire.UnparsedRows;
import org.agoradb.proto.AmendmentSpec;
import org.agoradb.proto.CommitRecord;
import org.agoradb.proto.FragmentRef;
import org.agoradb.proto.OutcomeSpec;
import org.agoradb.proto.PreparedRecord;
import org.agoradb.proto.StepSpec;
import org.agoradb.proto.TransactionRef;
import org.agoradb.storage.Edit;
import org.agoradb.storage.Records;
import org.agoradb.storage.Stamp;

/** The protocol's messages and records as Protocol Buffers. */
final class Messages {
    private Messages() {}

    static TransactionRef encode(TransactionId id) {
        return TransactionRef.newBuilder()
                .setHome(id.home().name())
                .setNumber(id.number())
                .build();
    }

    static TransactionId decode(TransactionRef ref) {
        return new TransactionId(new SiteId(ref.getHome()), ref.getNumber());
    }

    static FragmentRef encode(FragmentId id) {
        return FragmentRef.newBuilder()
                .setTable(id.table().toString())
                .setNumber(id.number())
                .build();
    }

    static FragmentId decode(FragmentRef ref) {
        return new FragmentId(TableId.parse(ref.getTable()), ref.getNumber());
    }

    static StepSpec encode(Step step) {
        StepSpec.Builder spec = StepSpec.newBuilder()
                .setTransaction(encode(step.transaction()))
                .setSequence(step.sequence())
                .setClock(step.clock().micros())
                .setSnapshot(step.work().snapshot().micros())
                .setThen(StepSpec.Then.valueOf(step.then().name()));
        step.work().amendment().map(Messages::encode).ifPresent(spec::setAmendment);
        for (Edit edit : step.work().edits()) {
            spec.addEdits(StepSpec.Edit.newBuilder()
                    .setFragment(encode(edit.fragment()))
                    .setTableVersion(edit.tableVersion())
                    .setEpoch(edit.epoch())
                    .setFirstRow(edit.firstRow())
                    .addAllDeletions(edit.deletions())
                    .setUnknownFields(UnparsedRows.asField(StepSpec.Edit.INSERTIONS_FIELD_NUMBER, edit.insertions())));
        }
        return spec.build();
    }

    static Step decode(StepSpec spec) {
        List<Edit> edits = spec.getEditsList().stream()
                .map(edit -> new Edit(
                        decode(edit.getFragment()),
                        edit.getTableVersion(),
                        Math.max(1, edit.getEpoch()),
                        edit.getFirstRow(),
                        edit.getDeletionsList(),
                        UnparsedRows.in(edit, StepSpec.Edit.INSERTIONS_FIELD_NUMBER, edit.getInsertionsList())))
                .toList();
        Optional<Amendment> amendment =
                spec.hasAmendment() ? Optional.of(decode(spec.getAmendment())) : Optional.empty();
        return new Step(
                decode(spec.getTransaction()),
                spec.getSequence(),
                new Timestamp(spec.getClock()),
                new Work(amendment, new Timestamp(spec.getSnapshot()), edits),
                Step.Then.valueOf(spec.getThen().name()));
    }

    private static AmendmentSpec encode(Amendment amendment) {
        AmendmentSpec.Builder spec = AmendmentSpec.newBuilder().setChange(amendment.change());
        amendment.tables().forEach(table -> spec.addTables(table.toString()));
        amendment.fragments().forEach(fragment -> spec.addFragments(encode(fragment)));
        amendment.names().forEach(path -> spec.addNamesBuilder().addAllPath(path));
        return spec.build();
    }

    private static Amendment decode(AmendmentSpec spec) {
        return new Amendment(
                spec.getTablesList().stream().map(TableId::parse).collect(toSet()),
                spec.getFragmentsList().stream().map(Messages::decode).collect(toSet()),
                spec.getNamesList().stream()
                        .map(name -> List.copyOf(name.getPathList()))
                        .collect(toSet()),
                spec.getChange());
    }

    static OutcomeSpec encode(Outcome outcome) {
        OutcomeSpec.Builder spec = OutcomeSpec.newBuilder();
        if (outcome instanceof Outcome.Committed committed) {
            spec.setKind(OutcomeSpec.Kind.COMMITTED).setTime(committed.at().micros());
        } else if (outcome instanceof Outcome.Aborted) {
            spec.setKind(OutcomeSpec.Kind.ABORTED);
        }
        return spec.build();
    }

    static Outcome decode(OutcomeSpec spec) {
        return switch (spec.getKind()) {
            case COMMITTED -> new Outcome.Committed(new Timestamp(spec.getTime()));
            case ABORTED -> new Outcome.Aborted();
            case UNDECIDED, UNRECOGNIZED -> new Outcome.Undecided();
        };
    }

    static ByteString note(Branch branch) {
        PreparedRecord.Builder note = PreparedRecord.newBuilder()
                .setTransaction(encode(branch.id))
                .setEarliestCommit(branch.earliestCommit.micros());
        branch.fragments.forEach(fragment -> note.addFragments(encode(fragment)));
        branch.amendment.map(Messages::encode).ifPresent(note::setAmendment);
        return note.build().toByteString();
    }

    static Branch branch(Stamp stamp, ByteString stored) {
        PreparedRecord note = Records.parse(PreparedRecord.parser(), stored);
        Branch branch = new Branch(decode(note.getTransaction()), stamp);
        branch.prepared = true;
        branch.written = true;
        branch.overdue = true;
        branch.earliestCommit = new Timestamp(note.getEarliestCommit());
        note.getFragmentsList().forEach(fragment -> branch.fragments.add(decode(fragment)));
        if (note.hasAmendment()) {
            branch.amendment = Optional.of(decode(note.getAmendment()));
        }
        return branch;
    }

    static ByteString record(Decisions.Commit commit) {
        CommitRecord.Builder record =
                CommitRecord.newBuilder().setTime(commit.at().micros());
        commit.participants().forEach(site -> record.addParticipants(site.name()));
        return record.build().toByteString();
    }

    static Decisions.Commit commit(ByteString stored) {
        CommitRecord record = Records.parse(CommitRecord.parser(), stored);
        return new Decisions.Commit(
                new Timestamp(record.getTime()),
                record.getParticipantsList().stream()
                        .map(SiteId::new)
                        .collect(Collectors.toCollection(LinkedHashSet::new)));
    }
}
