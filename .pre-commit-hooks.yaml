- id: derivations
  name: derivations
  description: Check the derivations in Markdown, LaTeX and notebooks
  entry: derivations check --force-exclude
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|tex|ipynb)$
  require_serial: true
