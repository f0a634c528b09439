# Table 3 and Figs. 9-10 of the LLTSA paper.
# The paper names no metric, so each projection has a Euclidean and a cosine entry.
# Nor does it say how directions are scaled, so both ways are searched.
results: results/lltsa-pie
splits_per_job: 4

datasets:
  pie:
    path: [pie/PIE_32x32.mat, pie/PIE] # Deng Cai's file, or a folder for each person
    obtain: >-
      Ask Carnegie Mellon University's Robotics Institute for the PIE database, or get the cropped
      PIE_32x32.mat from Deng Cai's page at http://www.cad.zju.edu.cn/home/dengcai/Data/.

experiments:
  pie:
    description: PIE, 68 people, 85 training images each.
    dataset: pie
    preprocess: {size: 32x32, normalize: unit}
    split: {train_per_class: 85, repeats: 20, inner_folds: 2, copies: apart}
    methods:
      baseline: {published: {accuracy: 83.30, std: 0.84, dimension: 1024}}
      pca:
        <<: &pca
          n_components: [20, 40, 67, 100, 200, 1002]
        metric: euclidean
        published: {accuracy: 83.30, std: 0.84, dimension: 1002}
      pca-cosine: {<<: *pca, method: pca, metric: cosine}
      lpp:
        <<: &linear
          <<: &graph
            pca: 150
            n_neighbors: [10, 45, 80]
            n_components: [20, 40, 67, 74]
          unit_length: [false, true]
        metric: euclidean
        published: {accuracy: 86.04, std: 0.97, dimension: 74}
      lpp-cosine: {<<: *linear, method: lpp, metric: cosine}
      npe:
        <<: *linear
        metric: euclidean
        published: {accuracy: 94.06, std: 0.93, dimension: 74}
      npe-cosine: {<<: *linear, method: npe, metric: cosine}
      ltsa:
        <<: *graph
        metric: euclidean
        published: {accuracy: 87.34, std: 1.01, dimension: 40}
      ltsa-cosine: {<<: *graph, method: ltsa, metric: cosine}
      lltsa:
        <<: *linear
        metric: euclidean
        published: {accuracy: 94.42, std: 0.88, dimension: 67}
      lltsa-cosine: {<<: *linear, method: lltsa, metric: cosine}
