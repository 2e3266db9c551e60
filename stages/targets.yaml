# LLVM's back ends.
#   names:        others that people use for it
#   exists:       in which versions, if not in all
#   experimental: in which versions; it is then built only if it is named, and `all` leaves it out
backends:
  AArch64: {names: arm64}
  AMDGPU: {names: amdgcn}
  ARC: {experimental: llvm>=14}
  ARM: {}
  AVR: {}
  BPF: {}
  CSKY: {experimental: llvm>=14}
  DirectX: {exists: llvm>=15, experimental: llvm>=15}
  Hexagon: {}
  Lanai: {}
  LoongArch: {names: loongarch64, exists: llvm>=15, experimental: llvm<16}
  M68k: {experimental: llvm>=14}
  Mips: {}
  MSP430: {}
  NVPTX: {names: nvptx64}
  PowerPC: {names: ppc ppc64 ppc64le}
  RISCV: {names: riscv64 risc-v}
  Sparc: {}
  SPIRV: {names: spir-v, exists: llvm>=15, experimental: llvm<20}
  SystemZ: {names: s390x}
  VE: {}
  WebAssembly: {names: wasm}
  X86: {names: x86_64 x86-64 amd64}
  XCore: {}
  Xtensa: {exists: llvm>=16, experimental: llvm>=16}

# By `uname -m`; the first row that fits counts. Before 20, offload's host tests have
# x86_64-pc-linux-gnu written into them, and fail if the compiler's own triple differs.
hosts:
  - {when: x86_64 llvm<20, backend: X86, triple: x86_64-pc-linux-gnu, cpu_flag: -march, loader: /lib64/ld-linux-x86-64.so.2}
  - {when: x86_64, backend: X86, triple: x86_64-unknown-linux-gnu, cpu_flag: -march, loader: /lib64/ld-linux-x86-64.so.2}
  - {when: aarch64, backend: AArch64, triple: aarch64-unknown-linux-gnu, cpu_flag: -mcpu, loader: /lib/ld-linux-aarch64.so.1}
  - {when: ppc64le, backend: PowerPC, triple: powerpc64le-unknown-linux-gnu, cpu_flag: -mcpu, loader: /lib64/ld64.so.2}
  - {when: riscv64, backend: RISCV, triple: riscv64-unknown-linux-gnu, cpu_flag: -march, loader: /lib/ld-linux-riscv64-lp64d.so.1}
