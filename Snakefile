# ingest → preprocess → split → pca → graph → fit → evaluate → summarize → report, and train.

from tangentlab.planning.workflow import Jobs, default_configfile

# Snakemake would merge this with a --configfile, and run its experiments beside the user's.
if default_configfile(workflow):

    configfile: "config.yaml"


jobs = Jobs(config, workflow)
needs, settings = jobs.needs, jobs.settings


wildcard_constraints:
    name=r"[\w-]+",


rule all:
    input:
        jobs.plan.report.output,


include: "workflow/rules/data.smk"
include: "workflow/rules/learning.smk"
include: "workflow/rules/results.smk"


onstart:
    jobs.start()


onsuccess:
    jobs.succeed()


onerror:
    jobs.fail()
