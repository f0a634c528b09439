# Snakemake reads this by itself.
scheduler: greedy # the default one takes longer to decide than most jobs take to run
ignore-incomplete: true # a job's receipt tells whether it finished, even if Snakemake never heard
nolock: true # Snakemake's lock outlives a killed run; the workflow keeps a second run out by itself
