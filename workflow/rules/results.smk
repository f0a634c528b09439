rule summarize:
    """Write summary.csv, predictions.csv and choices.csv."""
    input:
        datasets=needs(rules.ingest),
        split=needs(rules.split),
        evaluate=needs(rules.evaluate),
    output:
        jobs.cached("summarize"),
    log:
        jobs.log("summarize"),
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("methods"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule report:
    """Write report.html."""
    input:
        samples=needs(rules.ingest),
        split=needs(rules.split),
        summaries=needs(rules.summarize),
        train=needs(rules.train),
    output:
        jobs.cached("report"),
    log:
        jobs.log("report"),
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("datasets", "experiments"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule product:
    """Lets a report, table or model be named as a target. With no command, it deletes nothing."""
    input:
        jobs.maker,
    output:
        touch(jobs.plan.results / "{path}"),
    wildcard_constraints:
        path=r"(?!cache/|logs/).+",
