# Table 1 and Figs. 4-6 of the LLTSA paper.
# The paper names no metric, so each projection has a Euclidean and a cosine entry.
# Nor does it say how directions are scaled, so both ways are searched.
results: results/lltsa-orl
splits_per_job: 10

datasets:
  orl:
    path: orl/ORL_32x32.mat
    url: http://www.cad.zju.edu.cn/home/dengcai/Data/ORL/ORL_32x32.mat
    sha256: c30cb53be2cab2da293eaeb35c1a7c16cad513fa14d0400ad5ed51f03e1ce7c8

experiments:
  orl-3-train:
    description: ORL, 40 people, 3 training images each.
    dataset: orl
    preprocess: {normalize: unit}
    split: {files: orl/splits/3Train, repeats: 20, fallback_per_class: 3, inner_folds: 5, copies: apart}
    methods:
      baseline: {published: {accuracy: 76.89, std: 2.53, dimension: 1024}}
      pca:
        <<: &pca
          n_components: [5, 10, 20, 30, 40, 55, 75, 100, 119, 199]
        metric: euclidean
        published: {accuracy: 76.89, std: 2.53, dimension: 120}
      pca-cosine: {<<: *pca, method: pca, metric: cosine}
      lpp:
        <<: &linear
          <<: &graph
            pca: [40, 60, 80]
            n_neighbors: [2, 15, 30, 45, 60]
            n_components: [5, 10, 20, 25, 30, 35, 40, 55]
          unit_length: [false, true]
        metric: euclidean
        published: {accuracy: 78.14, std: 2.39, dimension: 55}
      lpp-cosine: {<<: *linear, method: lpp, metric: cosine}
      npe:
        <<: *linear
        metric: euclidean
        published: {accuracy: 80.60, std: 2.12, dimension: 36}
      npe-cosine: {<<: *linear, method: npe, metric: cosine}
      ltsa:
        <<: *graph
        metric: euclidean
        published: {accuracy: 78.55, std: 2.14, dimension: 32}
      ltsa-cosine: {<<: *graph, method: ltsa, metric: cosine}
      lltsa:
        <<: *linear
        metric: euclidean
        published: {accuracy: 80.89, std: 2.08, dimension: 35}
      lltsa-cosine: {<<: *linear, method: lltsa, metric: cosine}
  orl-5-train:
    description: ORL, 40 people, 5 training images each.
    dataset: orl
    preprocess: {normalize: unit}
    split: {files: orl/splits/5Train, repeats: 20, fallback_per_class: 5, inner_folds: 5, copies: apart}
    methods:
      baseline: {published: {accuracy: 86.26, std: 2.10, dimension: 1024}}
      pca:
        <<: *pca
        metric: euclidean
        published: {accuracy: 86.26, std: 2.10, dimension: 188}
      pca-cosine: {<<: *pca, method: pca, metric: cosine}
      lpp:
        <<: *linear
        metric: euclidean
        published: {accuracy: 88.08, std: 2.09, dimension: 73}
      lpp-cosine: {<<: *linear, method: lpp, metric: cosine}
      npe:
        <<: *linear
        metric: euclidean
        published: {accuracy: 88.90, std: 1.97, dimension: 40}
      npe-cosine: {<<: *linear, method: npe, metric: cosine}
      ltsa:
        <<: *graph
        metric: euclidean
        published: {accuracy: 87.65, std: 2.26, dimension: 28}
      ltsa-cosine: {<<: *graph, method: ltsa, metric: cosine}
      lltsa:
        <<: *linear
        metric: euclidean
        published: {accuracy: 89.70, std: 2.10, dimension: 25}
      lltsa-cosine: {<<: *linear, method: lltsa, metric: cosine}
