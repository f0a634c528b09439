# Section 3.2 and Fig. 4 of the NDANE paper, at the full 112 x 92 pixels.
results: results/ndane-att

datasets:
  att:
    path: orl/att_faces.zip
    url: https://www.cl.cam.ac.uk/research/dtg/attarchive/pub/data/att_faces.zip
    sha256: 509d763bd2276aa054d260d7f1000e8be212738134f2f83d8ff13bc2adf1c8ec

experiments:
  att-subsets:
    description: AT&T, 8 subsets of 5 people, 5 training and 5 test images each.
    dataset: att
    preprocess: {normalize: none}
    split: {train_per_class: 5, classes_per_split: 5, repeats: 8, inner_folds: 5, copies: apart}
    methods: &methods
      baseline: {}
      ndane-paper: {method: ndane, n_neighbors: 2, degree: 2, reconstruct_training: true}
      ndane: {n_neighbors: [2, 5], degree: 2}
  att-all:
    description: AT&T, all 40 people, 5 training and 5 test images each.
    dataset: att
    preprocess: {normalize: none}
    split: {train_per_class: 5, repeats: 8, inner_folds: 5, copies: apart}
    methods: *methods
