# SPDX-License-Identifier: Apache-2.0
version: 1
name: oprt

matrix:
  # `cell_from` has MXNet's names, for `--cell-from config.mk`. There an empty USE_MKLDNN stands
  # for the default, which is on for x86 Linux.
  onednn:
    off: {cell_from: [USE_MKLDNN=0]}
    on: {cell_from: [USE_MKLDNN=1, USE_MKLDNN=]}
  cuda: [off, on]
  build_type:
    Release: {cell_from: [DEBUG=0]}
    Debug: {cell_from: [DEBUG=1]}
  check:  # Used only in env, so it costs no build.
    off: {cell_from: [MXNET_MKLDNN_DEBUG=0]}
    on: {cell_from: [MXNET_MKLDNN_DEBUG=1]}
  variant:  # The other build options, one at a time. Only the plan `options` varies it.
    standard: {flags: []}
    no_openmp: {flags: [-DUSE_OPENMP=off]}
    blas: {flags: [-DUSE_BLAS=on]}
    profiler: {flags: [-DUSE_PROFILER=on]}
    signal_handler: {flags: [-DUSE_SIGNAL_HANDLER=on]}
    asan: {flags: ["-DUSE_SANITIZER=address,undefined"]}
    tsan: {flags: [-DUSE_SANITIZER=thread, -DUSE_OPENMP=off]}  # It misreads libgomp.
  exclude:
    - {onednn: off, check: on}
    # A variant is one cell, in Release without oneDNN. asan has a second, with it.
    - {variant: &variants [no_openmp, blas, profiler, signal_handler, asan, tsan], cuda: on}
    - {variant: *variants, build_type: Debug}
    - {variant: *variants, check: on}
    - {variant: [no_openmp, blas, profiler, signal_handler, tsan], onednn: on}

build:
  system: cmake
  source: runtime
  define:
    USE_ONEDNN: ${{ matrix.onednn }}
    USE_CUDA: ${{ matrix.cuda }}
    CMAKE_BUILD_TYPE: ${{ matrix.build_type }}
  args: ${{ matrix.variant.flags }}
  needs:
    - {when: {variant: blas}, headers: [openblas_config.h]}
    - {when: {onednn: on}, headers: [dnnl.hpp]}
    - {when: {cuda: on}, programs: [nvcc], headers: [cudnn.h]}

env:
  OPRT_ONEDNN_DEBUG: ${{ matrix.check }}
  OMP_WAIT_POLICY: passive  # Tests run side by side, and spinning threads would starve each other.

seeds:
  module: OPRT_MODULE_SEED
  test: OPRT_TEST_SEED

suites:
  unit:
    kind: gtest
    run: ${{ build.dir }}/bin/oprt_tests
    unless: {variant: tsan}
    timeout: 60s
  engine:
    kind: gtest
    run: ${{ build.dir }}/bin/oprt_tests --gtest_filter=*Engine*:Sanitizer*
    when: {variant: tsan}
    timeout: 60s
  formulas:
    kind: ctest
    run: ctest -R oprt_formulas
    unless: {variant: tsan}
  tutorials:
    kind: command
    each: ${{ build.dir }}/bin/tutorial_*
    run: ${{ test.path }} --quick --out ${{ test.tmp }}
    unless: {variant: tsan}
    env: {OMP_NUM_THREADS: 1}  # At this size, threads only wait for each other.
    timeout: 2m
    artifacts: ["*.png"]
  gpu:
    kind: gtest
    run: ${{ build.dir }}/bin/oprt_gpu_tests
    when: {cuda: on}
    needs: {gpus: 1}
    timeout: 2m
  speed:
    kind: benchmark
    run: ${{ build.dir }}/bin/oprt bench convolution fully_connected batch_norm engine --warmup 3 --runs 10 --json
    when: {variant: standard, onednn: on, cuda: off, build_type: Release, check: off}
    timeout: 2m
  large:
    kind: gtest
    run: ${{ build.dir }}/bin/oprt_large_tests
    when: {variant: standard, cuda: off, build_type: Release, check: off}
    needs: {memory: 17GiB}
    timeout: 30m

plans:
  smoke: {cells: {variant: standard, build_type: Release, cuda: off}, suites: [unit, tutorials]}
  pr: {cells: {variant: standard}, cover: pairs, suites: [unit, tutorials, gpu]}
  full: {cells: {variant: standard}, suites: [unit, tutorials, gpu]}
  options: {cells: {variant: *variants}, suites: [unit, engine, formulas, tutorials]}
  speed: {cells: {variant: standard, onednn: on, cuda: off, build_type: Release, check: off}, suites: [speed]}
  nightly: {cells: {variant: standard}, suites: [unit, formulas, tutorials, gpu, large]}

release:
  policy: {base: basic, checks: {headers: required, binaries: required, version: required}}
  tag: ${{ version }}.rc${{ rc }}
  archive: oprt-${{ version }}.rc${{ rc }}.tar.gz
  version: {file: runtime/CMakeLists.txt, match: 'project\(oprt VERSION ([\d.]+)'}
  plan: full
  experimental: {cuda: on}
