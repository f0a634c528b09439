rule ingest:
    """Read a data set into HDF5."""
    input:
        needs(),  # the data's files are watched by their contents, and not by their times
    output:
        jobs.cached("ingest"),
    log:
        jobs.log("ingest"),
    priority: 2
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("source", "digests"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule preprocess:
    """Turn samples into rows of features."""
    input:
        datasets=needs(rules.ingest),
    output:
        jobs.cached("preprocess"),
    log:
        jobs.log("preprocess"),
    priority: jobs.priority
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("grid", "lineup"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule split:
    """Draw splits and inner folds; check the settings against the data."""
    input:
        datasets=needs(rules.ingest),
    output:
        jobs.cached("split"),
    log:
        jobs.log("split"),
    priority: 2  # it checks the settings, which should stop a run before any fit
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("rule", "files", "unknown_classes", "entries"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"
