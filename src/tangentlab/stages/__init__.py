"""One entry point for each rule. It loads, calls and saves.

`run` takes the job, and the rule's inputs and settings under the names that the rule gives them.
"""
