name: llboot try
description: Builds a pull request to llvm-project, and fails only for the tests that it breaks.
inputs:
  base:
    description: The commit that the change starts from.
    default: ${{ github.event.pull_request.base.sha }}
  source:
    description: The checkout of llvm-project.
    default: .
  recipe:
    description: An llboot recipe, for projects, back ends and the host's compiler.
    default: ""
runs:
  using: composite
  steps:
    - name: Build llboot
      shell: bash
      working-directory: ${{ github.action_path }}
      run: tools/packages.sh llboot toolchain try && make -s -j"$(nproc)"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/llboot-ccache
        key: llboot-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
        restore-keys: llboot-${{ runner.os }}-${{ runner.arch }}-
    - name: Try the change
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        SOURCE: ${{ inputs.source }}
        RECIPE: ${{ inputs.recipe }}
      run: |
        git -C "$SOURCE" cat-file -e "$BASE" || git -C "$SOURCE" fetch --depth=1 origin "$BASE"
        "$GITHUB_ACTION_PATH/build/llboot" try "$BASE" --source "$SOURCE" ${RECIPE:+--recipe "$RECIPE"} \
          --work "$RUNNER_TEMP/llboot" --ccache-store "$RUNNER_TEMP/llboot-ccache" \
          --junit "$RUNNER_TEMP/llboot-try.xml" --markdown >>"$GITHUB_STEP_SUMMARY"
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: llboot-try-junit
        path: ${{ runner.temp }}/llboot-try.xml
        if-no-files-found: ignore
