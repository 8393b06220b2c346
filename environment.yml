# From this folder: conda env create -f environment.yml && conda activate classification
name: classification
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - charset-normalizer>=3.3
  - filelock>=3.13
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - matplotlib-base>=3.9 # `matplotlib` would bring Qt
  - mdit-py-plugins>=0.4
  - msgpack-python>=1.0
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.2.22
  - numpy>=2
  - psutil>=5.9
  - rich>=13
  - scikit-learn>=1.5
  - scipy>=1.13
  - sympy>=1.13
  - typer>=0.15
  - pip
  - pip:
      - --editable . # and, on Linux, the two sandbox libraries that conda-forge lacks
