# A value is fixed, a list is searched, and a setting left out is searched over a default grid.
# docs/reference/configuration.md lists every key.
results: results

datasets:
  digits: {builtin: digits}
  swiss-roll: {builtin: swiss_roll, n_samples: 2000, seed: 0}
  swiss-roll-new: {builtin: swiss_roll, n_samples: 2000, seed: 1}
  s-curve: {builtin: s_curve, n_samples: 2000, seed: 0}
  s-curve-new: {builtin: s_curve, n_samples: 2000, seed: 1}

experiments:
  digits:
    description: Handwritten digits of 8 x 8 pixels, 1797 images.
    dataset: digits
    split: {folds: 5, inner_folds: 3, seed: 0}
    methods:
      baseline: {}
      pca: {}
      lltsa: {}
      ndane: {}
      auto: {}
  swiss-roll:
    dataset: swiss-roll
    preprocess: {normalize: none}
    split: {test: swiss-roll-new}
    methods: &projections
      pca: {n_components: 2, metric: euclidean}
      lpp: &graph {pca: null, n_components: 2, n_neighbors: [8, 12, 20], metric: euclidean}
      npe: *graph
      lltsa: *graph
  s-curve:
    dataset: s-curve
    preprocess: {normalize: none}
    split: {test: s-curve-new}
    methods: *projections
