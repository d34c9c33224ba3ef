package org.agoradb.flink;

import java.net.URL;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.ApplicationRestEndpointFactory;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Where jobs run. */
interface Engine {
    /** Completes when the job has ended. */
    CompletableFuture<JobResult> run(JobGraph job);

    /** For a job that sends each record on at once, and that is not restarted: its site starts another from a checkpoint. */
    static StreamExecutionEnvironment environment() {
        Configuration config = new Configuration();
        config.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        config.set(PipelineOptions.OBJECT_REUSE, true);
        return new StreamExecutionEnvironment(config).setBufferTimeout(0).setParallelism(1);
    }

    /** A Flink within this process, which listens only on loopback. */
    static Engine local() throws Exception {
        Configuration config = new Configuration();
        config.set(RestOptions.BIND_PORT, "0");
        config.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(1));
        config.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, MemorySize.parse("16kb"));
        MemorySize network = new MemorySize(Runtime.getRuntime().maxMemory() / 16);
        config.set(TaskManagerOptions.NETWORK_MEMORY_MIN, network);
        config.set(TaskManagerOptions.NETWORK_MEMORY_MAX, network);
        MiniCluster cluster =
                new MiniCluster(new MiniClusterConfiguration.Builder()
                        .setConfiguration(config)
                        .setCommonBindAddress("127.0.0.1")
                        .setNumSlotsPerTaskManager(1024)
                        .build()) {
                    /** The usual REST endpoint would take a job, and so code, from any user of the machine. */
                    @Override
                    protected DispatcherResourceManagerComponentFactory
                            createDispatcherResourceManagerComponentFactory() {
                        return new DefaultDispatcherResourceManagerComponentFactory(
                                DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
                                StandaloneResourceManagerFactory.getInstance(),
                                ApplicationRestEndpointFactory.INSTANCE);
                    }
                };
        cluster.start();
        return job -> cluster.submitJob(job).thenCompose(submitted -> cluster.requestJobResult(job.getJobID()));
    }

    /** A session cluster, which is sent these jars with each job. */
    static Engine remote(String host, int port, List<URL> jars) throws Exception {
        Configuration config = new Configuration();
        config.set(RestOptions.ADDRESS, host);
        config.set(RestOptions.PORT, port);
        config.set(RestOptions.RETRY_MAX_ATTEMPTS, 2);
        RestClusterClient<String> cluster = new RestClusterClient<>(config, host);
        return job -> {
            job.addJars(jars);
            return cluster.submitJob(job).thenCompose(cluster::requestJobResult);
        };
    }
}
