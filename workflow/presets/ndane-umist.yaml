# Table 1 and Figs. 5-7 of the NDANE paper. Its table quotes other papers' protocols;
# here every method runs on the same splits, at half the size in each direction.
results: results/ndane-umist

datasets:
  umist:
    path: umist/umist_cropped # 1a/face/*.pgm to 1t/face/*.pgm
    obtain: >-
      Ask the Image Engineering Laboratory of the University of Sheffield for the cropped
      Sheffield (formerly UMIST) face database.
    show_samples: false # its owners allow no face to be published

experiments:
  umist:
    description: UMIST, 20 people, 290 training and 285 test images drawn at random.
    dataset: umist
    preprocess: &preprocess {size: 56x46, normalize: none}
    split: {train_fraction: 0.5, repeats: 5, inner_folds: 5, copies: apart}
    methods:
      baseline: {}
      pca: {published: {accuracy: 86.87}}
      kpca: {published: {accuracy: 87.64}}
      lda: {published: {accuracy: 90.87}}
      modular_pca: {}
      2dpca: {published: {accuracy: 92.9}}
      dcv: {published: {accuracy: 91.51}}
      b2dpca: {published: {accuracy: 93.38}}
      k2dpca: {published: {accuracy: 94.77}}
      mla: {published: {accuracy: 94.29}}
      nearest_manifold: {}
      super_resolution: {published: {accuracy: 93}}
      ndane-paper:
        <<: &paper {method: ndane, n_neighbors: 5, degree: 2, reconstruct_training: true}
        published: {accuracy: 95.44}
      ndane: &searched {n_neighbors: [2, 5, 10], degree: 2}
  umist-new-poses:
    description: >-
      Neighbouring video frames are near copies, which makes random splits easy.
      Here each person's first half trains and the second half is tested.
    dataset: umist
    preprocess: *preprocess
    split: {train_fraction: 0.5, in_order: true, inner_folds: 5, copies: apart}
    methods: {baseline: {}, pca: {}, lda: {}, ndane-paper: *paper, ndane: *searched}
