# Table 2 and Figs. 7-8 of the LLTSA paper, which does not say which 20 men and 20 women it drew.
# The paper names no metric, so each projection has a Euclidean and a cosine entry.
# Nor does it say how directions are scaled, so both ways are searched.
results: results/lltsa-ar

datasets:
  ar: &ar
    path: ar/images # m-001-01.* to w-060-26.*: sex, person, shot
    obtain: >-
      The AR face database is given out on application to its maker, Aleix M. Martinez.
      Convert the images to PNG or BMP, and list their eye centres in ar/eyes.csv.
    eyes: ar/eyes.csv
    label_pattern: '([mw]-\d+)-\d+'
    classes: ["[mw]-00?", "[mw]-01?", "[mw]-020"]
    show_samples: false
  ar-unoccluded:
    <<: *ar
    samples: ["?-???-0[1-7]", "?-???-1[4-9]", "?-???-20"]

experiments:
  ar-unoccluded:
    description: AR, 40 people, the 14 shots with no glasses or scarf.
    dataset: ar-unoccluded
    preprocess: {size: 32x32, normalize: unit}
    split: {folds: 5, inner_folds: 3, copies: apart}
    methods:
      baseline: {published: {accuracy: 77.58, std: 6.08, dimension: 1024}}
      pca:
        <<: &pca
          n_components: [20, 40, 80, 120, 200, 300]
        metric: euclidean
        published: {accuracy: 77.58, std: 5.91, dimension: 293}
      pca-cosine: {<<: *pca, method: pca, metric: cosine}
      lpp:
        <<: &linear
          <<: &graph
            pca: 120
            n_neighbors: [10, 45, 85]
            n_components: [20, 40, 67, 80]
          unit_length: [false, true]
        metric: euclidean
        published: {accuracy: 79.25, std: 4.68, dimension: 88}
      lpp-cosine: {<<: *linear, method: lpp, metric: cosine}
      npe:
        <<: *linear
        metric: euclidean
        published: {accuracy: 88.92, std: 2.95, dimension: 79}
      npe-cosine: {<<: *linear, method: npe, metric: cosine}
      ltsa:
        <<: *graph
        metric: euclidean
        published: {accuracy: 77.75, std: 6.32, dimension: 61}
      ltsa-cosine: {<<: *graph, method: ltsa, metric: cosine}
      lltsa:
        <<: *linear
        metric: euclidean
        published: {accuracy: 90.75, std: 3.00, dimension: 67}
      lltsa-cosine: {<<: *linear, method: lltsa, metric: cosine}
  ar-full:
    description: AR, 40 people, all 26 shots.
    dataset: ar
    preprocess: {size: 32x32, normalize: unit}
    split: {folds: 5, inner_folds: 3, copies: apart}
    methods:
      baseline: {published: {accuracy: 59.35, std: 3.52, dimension: 1024}}
      pca:
        <<: *pca
        metric: euclidean
        published: {accuracy: 59.35, std: 3.52, dimension: 199}
      pca-cosine: {<<: *pca, method: pca, metric: cosine}
      lpp:
        <<: *linear
        metric: euclidean
        published: {accuracy: 63.73, std: 4.28, dimension: 124}
      lpp-cosine: {<<: *linear, method: lpp, metric: cosine}
      npe:
        <<: *linear
        metric: euclidean
        published: {accuracy: 79.30, std: 4.36, dimension: 116}
      npe-cosine: {<<: *linear, method: npe, metric: cosine}
      ltsa:
        <<: *graph
        metric: euclidean
        published: {accuracy: 59.87, std: 4.11, dimension: 108}
      ltsa-cosine: {<<: *graph, method: ltsa, metric: cosine}
      lltsa:
        <<: *linear
        metric: euclidean
        published: {accuracy: 79.68, std: 4.53, dimension: 77}
      lltsa-cosine: {<<: *linear, method: lltsa, metric: cosine}
