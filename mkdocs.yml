site_name: wsd-spark
site_description: Find the senses in which the words of a corpus are used, and tag every occurrence
use_directory_urls: false # so that the built site also works from a disk

theme:
  name: readthedocs
  highlightjs: false # it would be fetched from another host
extra_css: [tables.css]

markdown_extensions:
  - toc: { permalink: true }

# With --strict, a dead link, a dead anchor or a page that is missing below fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - Contents: index.md
      - Tutorial: tutorial.md
      - glossary.md
  - Guides:
      - guides/corpus.md
      - guides/languages.md
      - guides/concordance.md
      - guides/senses.md
      - guides/annotation.md
      - guides/entries.md
      - guides/report.md
      - guides/curation.md
      - guides/teaching.md
      - guides/changes.md
      - guides/updates.md
      - guides/refresh.md
      - guides/operations.md
      - guides/deployment.md
      - guides/discriminate.md
      - guides/evaluation.md
      - guides/senseclusters.md
      - guides/nsp.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/inputs.md
      - reference/instances.md
      - reference/tables.md
      - reference/measures.md
      - reference/format.md
  - How it works:
      - methods/stages.md
      - methods/default.md
      - methods/encoder.md
      - methods/pcnma.md
      - methods/senseclusters.md
  - Measurements:
      - benchmarks.md
      - experiments.md
