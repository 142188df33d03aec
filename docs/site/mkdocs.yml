# The course and the manual as a web site. See docs/site.md.
site_name: Ferry
site_description: A hands-on course in timing GPU work and moving data to and from a GPU
site_url: !ENV FERRY_SITE_URL
site_dir: ../../build/site
docs_dir: static # the pages stay where they are in the repository, and hooks/pages.py adds them
use_directory_urls: false
watch: [.., ../../README.md, ../../lessons]

strict: true
validation:
  absolute_links: warn
  anchors: warn
  unrecognized_links: warn

# In this order: each hook sees the files and the text that those before it left.
hooks:
  - hooks/lesson_folds.py
  - hooks/pages.py
  - hooks/reference.py
  - hooks/navigation.py
  - hooks/wide_content.py

theme:
  name: material
  font: false # or the fonts would come from another host
  icon:
    logo: material/ferry
  features:
    - content.code.copy
    - navigation.footer
    - navigation.tabs
    - search.highlight
    - toc.integrate # leaves the text wide enough for a timeline
  palette:
    - media: "(prefers-color-scheme)" # follows the system until the reader chooses
      toggle: {icon: material/brightness-auto, name: Switch to light mode}
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-sunny, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-night, name: Follow the system}
extra_css: [site.css]
extra_javascript: [search_terms.js]

plugins:
  - search:
      separator: '[\s,;:()\[\]{}=/"]+|&[lg]t;|\b-\b' # so that a name in code, or an option, is a word

markdown_extensions:
  - md_in_html
  - pymdownx.highlight:
      pygments_lang_class: true
  - pymdownx.superfences:
      preserve_tabs: true
  - sane_lists
  - toc:
      permalink: true
      # As GitHub names a heading, so that one link serves the repository and the site.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
