# The same versions as `make setup` installs. Create it from this folder.
name: stumps-to-nets
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - pip:
      - -r requirements.lock
      - -e .
