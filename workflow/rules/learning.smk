rule pca:
    """Decompose each fold's training samples."""
    input:
        datasets=needs(rules.ingest),
        features=needs(rules.preprocess),
        split=needs(rules.split),
    output:
        jobs.cached("pca"),
    log:
        jobs.log("pca"),
    priority: jobs.priority
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("size", "splits", "inner"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule graph:
    """Find each training sample's neighbours."""
    input:
        datasets=needs(rules.ingest),
        features=needs(rules.preprocess),
        split=needs(rules.split),
        pca=needs(rules.pca),
    output:
        jobs.cached("graph"),
    log:
        jobs.log("graph"),
    priority: jobs.priority
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("grid", "method", "splits", "inner"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule fit:
    """Choose a candidate by inner folds, and fit it."""
    input:
        datasets=needs(rules.ingest),
        features=needs(rules.preprocess),
        split=needs(rules.split),
        pca=needs(rules.pca),
        graph=needs(rules.graph),
    output:
        jobs.cached("fit"),
    log:
        jobs.log("fit"),
    priority: jobs.priority
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("entry", "false_accept_rate", "splits"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule evaluate:
    """Score on the test samples."""
    input:
        datasets=needs(rules.ingest),
        features=needs(rules.preprocess),
        split=needs(rules.split),
        pca=needs(rules.pca),
        graph=needs(rules.graph),
        fit=needs(rules.fit),
    output:
        jobs.cached("evaluate"),
    log:
        jobs.log("evaluate"),
    priority: jobs.priority
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("entry", "false_accept_rate", "splits"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"


rule train:
    """Write models/<method>.h5 and embeddings/<method>.csv."""
    input:
        datasets=needs(rules.ingest),
        features=needs(rules.preprocess),
        split=needs(rules.split),
        pca=needs(rules.pca),  # these three, where the splits' choice holds for the model
        graph=needs(rules.graph),
        fit=needs(rules.fit),
    output:
        jobs.cached("train"),
    log:
        jobs.log("train"),
    priority: jobs.priority
    conda:
        "../../envs/environment.yaml"
    threads: jobs.threads
    resources:
        mem_mb=jobs.megabytes,
        runtime=jobs.minutes,
    params:
        stage=jobs.stage,
        settings=settings("entry", "false_accept_rate"),
    shell:
        "{params.stage} log={log:q} <<< {params.settings:q}"
