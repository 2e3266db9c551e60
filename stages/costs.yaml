# Rough relative costs of the lines that Ninja prints, for the time left. The first match counts.
# Those of batches, TableGen and links are the means of a build of clang and lld; 30 is 19 s there.
"*unittests/*Unity/unity_*_cxx.cxx.o": 48
"*lib/*/Unity/unity_*_cxx.cxx.o": 30
"*/Unity/unity_*_cxx.cxx.o": 14
"*/flang/*.cpp.o": 20
"*/unittests/*.cpp.o": 8
"*/mlir/*.cpp.o": 7
"*/Support/*.cpp.o": 1.5
"*.cpp.o": 4
"*Building *.inc...": 3
"*Linking CXX executable*": 1.5
"*": 0.2
