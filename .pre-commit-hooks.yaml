- id: derivations
  name: derivations
  description: Check the derivations in Markdown, LaTeX and notebooks
  entry: derivations check --force-exclude
  language: python
  files: (?i)\.(md|markdown|mdx|qmd|rmd|tex|ltx|rnw|ipynb)$
  require_serial: true
