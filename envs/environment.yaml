# What the jobs run in under --sdm conda. Snakemake and tangentlab stay outside it.
channels:
  - conda-forge
dependencies:
  - python =3.12
  - faiss-cpu =1.10.0
  - h5py =3.16.0
  - jinja2 =3.1.6
  - matplotlib-base =3.11.2
  - natsort =8.4.0
  - numpy =2.4.6
  - pillow =12.3.0
  - pooch =1.9.0
  - psutil =7.2.2
  - pyarrow =25.0.0
  - pydantic =2.14.1
  - pymatreader =1.3.2
  - pyyaml =6.0.3
  - scikit-learn =1.9.1
  - scipy =1.17.1
  - threadpoolctl =3.7.0
  - tqdm =4.70.1
  - pip
  - pip:
      - pi-heif ==1.4.0
      - python-calamine ==0.12.0
      - soundfile ==0.14.0
