# Section 3.1 of the NDANE paper, which does not say which five people it took: here each five in turn.
results: results/ndane-yaleb

datasets:
  yaleb:
    path: yaleb/YaleB_32x32.mat
    url: http://www.cad.zju.edu.cn/home/dengcai/Data/YaleB/YaleB_32x32.mat
    sha256: 3fbbda4eb781b9bb28025189677b6727706e114eb0215bbfd718f1f4fcb54b99

experiments:
  yaleb-5-people:
    description: Extended Yale B, 5 people at a time, 10 training and 10 test images each.
    dataset: yaleb
    preprocess: {normalize: none}
    split: {train_per_class: 10, test_per_class: 10, classes_per_split: 5, repeats: 20, inner_folds: 5, copies: apart}
    methods:
      baseline: {}
      ndane-paper:
        <<: &paper {method: ndane, n_neighbors: 5, degree: 2, reconstruct_training: true}
        published: {accuracy: 100}
      ndane: &searched {n_neighbors: [2, 5, 10], degree: [1, 2]}
  yaleb-all:
    description: Extended Yale B, all 38 people, 10 training and 10 test images each.
    dataset: yaleb
    preprocess: {normalize: none}
    split: {train_per_class: 10, test_per_class: 10, repeats: 10, inner_folds: 5, copies: apart}
    methods: {baseline: {}, ndane-paper: *paper, ndane: *searched}
