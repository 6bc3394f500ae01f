name: Release

on:
  workflow_dispatch:
    inputs:
      npm:
        description: Publish the npm packages too
        type: boolean
        default: false

permissions:
  contents: read

concurrency: release

jobs:
  tag:
    name: The tag is the version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: |
          version=$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[] | select(.name == "askback").version')
          if [[ $GITHUB_REF != "refs/tags/v$version" ]]; then
            echo "::error::Run this workflow from the tag v$version."
            exit 1
          fi

  test:
    needs: tag
    uses: ./.github/workflows/test.yml

  audit:
    needs: tag
    uses: ./.github/workflows/audit.yml

  # A job of its own, so that the tool that it installs never runs with the right to publish.
  sbom:
    needs: tag
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo install --locked cargo-cyclonedx
      - name: List the crates of the host and of the wasm modules inside it
        run: |
          cargo cyclonedx --format json --spec-version 1.5 --target all
          mkdir dist
          find . -name '*.cdx.json' -not -path './dist/*' -exec cp {} dist \;
      - uses: actions/upload-artifact@v5
        with:
          name: dist-sbom
          path: dist
          if-no-files-found: error

  publish:
    needs: [test, audit, sbom]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          pattern: dist-*
          path: artifacts
      - name: Gather the tested files
        run: |
          mkdir dist
          # Each system packs the same launcher, so Linux's copy is taken last and stays.
          for folder in artifacts/* artifacts/dist-linux-x64; do cp "$folder"/* dist; done
          cd dist && sha256sum --check ./*.sha256
      - uses: actions/attest-build-provenance@v3
        with:
          subject-path: |
            dist/*.tar.gz
            dist/*.tgz
            dist/*.cdx.json
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
      - if: inputs.npm
        uses: actions/setup-node@v6
        with:
          node-version: 24
      - if: inputs.npm
        name: Publish the binaries, then the launcher that depends on them
        run: |
          for package in dist/askback-[a-z]*.tgz "dist/askback-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish --provenance --access public "./$package"
          done
