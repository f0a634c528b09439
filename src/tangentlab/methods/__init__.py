"""The methods, by family. Rows are samples. `catalogue/methods.py` declares each.

A method is one module with these functions, which estimators and stages call alike:

grid(shape, given)
    The values to try for each setting that is not given. The first value is the default.
check(shape, **settings), optional
    Raises InputError where the settings cannot exist on data of this shape.
skips(shape, given, settings), optional
    Whether a point of the grid is not worth trying.
memory(shape, **settings), optional
    Peak bytes beyond the samples, where that is much.
fit(training, **settings)
    Returns an Embedding, a Classifier, or a Recogniser that holds both. Only a method that is
    declared with `unlabelled` meets the label −1.
distances_together(classifiers, samples), optional
    The distances of several fits to one training set, where they share work.

Three settings never reach `fit`: `pca` reduces the training set before it, `search` says how
that set finds neighbours, and `metric` matches the embedded samples after it.
"""
