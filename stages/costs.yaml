# Rough relative costs of the lines that Ninja prints, for the time left. The first match counts.
# ci/fit_costs.py has fitted them to a bootstrap of 22.1.8, and flang's and MLIR's to one of 19.1.7.
# 1 is about half a second on an EPYC (Zen 3). boost's least_cost in training.yaml is in this unit too.
# A second figure is added for each megabyte of machine code that its files are expected to make (sizes.yaml).
"thinlto *Linking CXX executable bin/clang-[0-9]*": 3700 # only a stage with thinlto has this word
"thinlto *Linking CXX executable bin/lld": 2400
# A nested build counts once for each runtime in it, with that name before the line.
# These are from the preset `portable` on 23.1.1, and flang-rt's are guesses.
"compiler-rt *'runtimes'": 450
"libcxx *'runtimes'": 200
"openmp *'runtimes'": 100
"offload *'runtimes'": 350
"flang-rt *'runtimes'": 500
"openmp *'runtimes-*": 3
"flang-rt *'runtimes-*": 1000 # with the GPU's C and C++ libraries
"*Performing configure step*": 20
"*/Unity/unity_pruned_*": 0.05
"*flang/unittests/*Unity/unity_*_cxx.cxx.o": 10
"*unittests/*Unity/unity_*_cxx.cxx.o": 6 470
"*flang/lib/Optimizer/*Unity/unity_*_cxx.cxx.o": 37
"*flang/lib/*/Unity/unity_*_cxx.cxx.o": 217
"*flang/tools/*/Unity/unity_*_cxx.cxx.o": 51
"*mlir/lib/*/Unity/unity_*_cxx.cxx.o": 16
"*mlir/*/Unity/unity_*_cxx.cxx.o": 17
"*clang/lib/*/Unity/unity_*_cxx.cxx.o": 3 82
"*lib/*/Unity/unity_*_cxx.cxx.o": 6.5 66
"*/Unity/unity_*_cxx.cxx.o": 3.3 87
"*/flang/runtime/*.cpp.o": 7.5
"*/flang/lib/Lower/*.cpp.o": 125
"*/flang/lib/Evaluate/*.cpp.o": 60
"*/flang/lib/Semantics/*.cpp.o": 52
"*/flang/lib/Frontend*/*.cpp.o": 42
"*/flang/lib/Parser/*.cpp.o": 22
"*/flang/lib/*.cpp.o": 8
"*/flang/tools/*.cpp.o": 55
"*/flang/*.cpp.o": 20
"*clang/unittests/*.cpp.o": 7.5 31
"*/unittests/*.cpp.o": 4
"*/mlir/*.cpp.o": 6.5
"*lib/Support/*.cpp.o": 0.4 40
"*lib/MC*.cpp.o": 0.4 64
"*lib/DebugInfo/*.cpp.o": 0.4 114
"*.cpp.o": 2.2 73
"*Building *.h.inc...": 0.03 # MLIR's
"*Building *.cpp.inc...": 0.03
"*Building AMDGPUGen*.inc...": 50
"*Building *Gen[A-Z]*.inc...": 7 # a back end's
"*Building *.inc...": 0.2
"*Copying *": 0.02
"*Linking CXX executable*": 1.7
"*": 0.35
