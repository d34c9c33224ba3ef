package org.agoradb.flink;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.agoradb.proto.Greeting;
import org.agoradb.proto.Launch;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's Flink process. It starts a job for each launch on its input, in a Flink of its own or on the cluster whose host and port are its arguments. */
public final class Launcher {
    private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);
    private static final int LONGEST_REASON = 1000;

    /** A round, after the number of the task that it is for. */
    private static final TypeInformation<Tuple2<Integer, byte[]>> PARCEL =
            Types.TUPLE(Types.INT, Types.PRIMITIVE_ARRAY(Types.BYTE));

    /** A class of each jar that a job needs besides Flink's own. */
    private static final List<String> SHIPPED = List.of(
            "org.agoradb.flink.Launcher",
            "org.agoradb.streams.flow.Flow",
            "org.agoradb.providers.functions.Arena",
            "org.agoradb.sitemanager.routine.Hire",
            "org.agoradb.optimizer.rewrite.Lists",
            "org.agoradb.transactions.Answers",
            "org.agoradb.core.plan.Operator",
            "org.agoradb.proto.Round",
            "com.google.protobuf.Message",
            "com.google.common.base.Ascii",
            "com.google.common.util.concurrent.internal.InternalFutures",
            "com.github.benmanes.caffeine.cache.Cache",
            "com.google.re2j.Pattern",
            "org.apache.lucene.util.Version",
            "org.apache.lucene.analysis.en.EnglishAnalyzer",
            "io.grpc.Status",
            "io.grpc.stub.StreamObserver",
            "io.grpc.protobuf.ProtoUtils",
            "io.grpc.protobuf.lite.ProtoLiteUtils",
            "com.dylibso.chicory.wasm.Parser",
            "com.dylibso.chicory.runtime.Instance",
            "com.dylibso.chicory.compiler.MachineFactoryCompiler",
            "org.objectweb.asm.Type",
            "org.objectweb.asm.commons.Remapper",
            "org.objectweb.asm.tree.ClassNode",
            "org.objectweb.asm.tree.analysis.Analyzer",
            "org.objectweb.asm.util.CheckClassAdapter");

    private Launcher() {}

    /** It halts rather than exits, since Flink's threads would keep it alive. */
    public static void main(String[] arguments) {
        try {
            Engine engine = arguments.length == 0
                    ? Engine.local()
                    : Engine.remote(arguments[0], Integer.parseInt(arguments[1]), jars());
            for (Launch launch = Launch.parseDelimitedFrom(System.in);
                    launch != null;
                    launch = Launch.parseDelimitedFrom(System.in)) {
                start(launch, engine);
            }
        } catch (Exception e) {
            LOG.error("Flink cannot go on", e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static List<URL> jars() throws ClassNotFoundException {
        List<URL> jars = new ArrayList<>();
        for (String name : SHIPPED) {
            jars.add(Class.forName(name, false, Launcher.class.getClassLoader())
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation());
        }
        return jars.stream().filter(jar -> jar.getPath().endsWith(".jar")).toList();
    }

    private static void start(Launch launch, Engine engine) {
        Callback site = new Callback(launch.getHost(), launch.getPort(), launch.getToken());
        var unused = engine.run(job(launch, site))
                .whenComplete(
                        (result, refusal) -> (refusal != null ? Optional.of(refusal) : result.getSerializedThrowable())
                                .ifPresent(failure -> tell(site, Throwables.getRootCause(failure))));
    }

    private static JobGraph job(Launch launch, Callback site) {
        StreamExecutionEnvironment environment = Engine.environment();
        byte[] flow = launch.getFlow().toByteArray();
        DataStream<Tuple2<Integer, byte[]>> rounds = environment
                .fromSequence(0, 0)
                .flatMap(new Intake(site), PARCEL)
                .name("events")
                .flatMap(new Stage(flow, 0), PARCEL)
                .name("stage 0");
        for (int stage = 1; stage <= launch.getStages(); stage++) {
            rounds = rounds.partitionCustom((Integer task, int tasks) -> task, parcel -> parcel.f0)
                    .flatMap(new Stage(flow, stage), PARCEL)
                    .name("stage " + stage)
                    .setParallelism(launch.getFlow().getParallelism());
        }
        rounds.flatMap(new Outflow(site), Types.BOOLEAN).name("results").sinkTo(new DiscardingSink<>());
        StreamGraph graph = environment.getStreamGraph();
        graph.setJobName("Agora: " + launch.getName());
        return graph.getJobGraph();
    }

    private static void tell(Callback site, Throwable failure) {
        try {
            site.call(Greeting.newBuilder()
                            .setFailure(Ascii.truncate(String.valueOf(failure.getMessage()), LONGEST_REASON, "...")))
                    .close();
        } catch (IOException e) {
            LOG.warn("The site did not hear that a job has failed", e);
        }
    }
}
