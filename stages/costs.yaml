# Rough relative costs of the lines that Ninja prints, for the time left. The first match counts.
"*/Unity/unity_*_cxx.cxx.o": 25
"*/flang/*.cpp.o": 20
"*/unittests/*.cpp.o": 8
"*/mlir/*.cpp.o": 7
"*/Support/*.cpp.o": 1.5
"*.cpp.o": 4
"*Linking CXX executable*": 1
"*": 0.2
