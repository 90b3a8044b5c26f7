# Build with `python ci/build.py`, which runs the chapters first and hands the results to Jupyter Book.
title: Learning with synapses
author: The stdrl authors
copyright: "2026"
only_build_toc_files: true
execute:
  execute_notebooks: "off"
  stderr_output: remove
parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, smartquotes]
bibtex_bibfiles: [chapters/reference/references.bib]
sphinx:
  recursive_update: true
  local_extensions:
    staged_only: ci/book/extensions
  config:
    # Jupyter Book's own list less sphinx_thebe, which logs an error on every page.
    extensions:
      - staged_only
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx_multitoc_numbering
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - author_year
      - equation_links
      - light_pages
      - passages
    autodoc_typehints: description
    autodoc_typehints_description_target: documented
    autodoc_inherit_docstrings: false
    napoleon_use_ivar: true
    python_use_unqualified_type_names: true
    autodoc_member_order: bysource
    bibtex_default_style: author_year
    bibtex_reference_style: author_year
    copybutton_prompt_is_regexp: true # an example is copied without its prompts and its output
    copybutton_prompt_text: '>>> |\.\.\.(?: |$)'
    default_role: code
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    numfig_format:
      figure: Figure %s # "Fig. 1" and "Fig. 2" are Kubota's
    html_copy_source: false
    html_context:
      default_mode: auto
    html_css_files: [book.css, exercises.css]
    html_js_files: [[site.js, {priority: 100}]] # first, so that it sees any other script fail
    html_extra_path: [_extra]
    html_favicon: _assets/icon.svg
    # Not `_static`: with a folder of that name, Jupyter Book puts every script on every page.
    html_static_path: [_assets]
    html_theme_options:
      navbar_persistent: [] # otherwise the menu button does nothing on a phone
      use_download_button: false
      use_fullscreen_button: false
    mathjax3_config:
      options:
        enableMenu: false # its choices fetch more scripts, and it makes each formula a tab stop
        enableAssistiveMml: true # hidden MathML, for screen readers
    mathjax_path: vendor/tex-svg-full.js
    templates_path: [_templates]
    nb_ipywidgets_js:
      vendor/require.js: {}
      loader.js: {}
      vendor/embed-amd.js: {}
