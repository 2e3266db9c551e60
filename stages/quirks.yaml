# Differences between LLVM's versions that llboot's own code must know. What CMake is told is in
# cmake.yaml, and what the installed drivers are told in drivers.yaml.

flang-takes-gcc-install-dir: {when: llvm>=19}
offload-is-part-of-openmp: {when: llvm<19}
one-device-runtime-for-all-gpus: {when: llvm>=20}
device-runtimes-follow-the-back-ends: {when: llvm>=20 llvm<22}
config-files-take-link-only-flags: {when: llvm>=20}
gcc-libraries-need-links: {when: llvm=19}
tests-fail-as-root: {when: llvm<18} # later, lit skips those tests for root
