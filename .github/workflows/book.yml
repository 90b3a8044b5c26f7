name: book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # These show their own result, but publishing does not wait for them.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python ci/test.py

  book:
    runs-on: ubuntu-24.04 # has Chrome, Firefox and npm; later images rename WebKit's driver
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y webkit2gtk-driver xvfb
      - run: python ci/test.py --all
        env:
          STDRL_CHROMIUM: google-chrome
          STDRL_SITE_URL: ${{ vars.STDRL_SITE_URL }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html # holds the PDF and the zip too

  publish:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    needs: book
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
