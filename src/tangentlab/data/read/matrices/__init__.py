"""Reading MATLAB, NumPy, HDF5 and IDX files."""
