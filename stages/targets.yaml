# LLVM's back ends, and other names that people use for them.
backends:
  AArch64: arm64
  AMDGPU: amdgcn
  ARM: ""
  AVR: ""
  BPF: ""
  Hexagon: ""
  Lanai: ""
  LoongArch: loongarch64
  Mips: ""
  MSP430: ""
  NVPTX: nvptx64
  PowerPC: ppc ppc64 ppc64le
  RISCV: riscv64
  Sparc: ""
  SystemZ: s390x
  VE: ""
  WebAssembly: wasm
  X86: x86_64 x86-64 amd64
  XCore: ""

# By `uname -m`; the first row that fits counts. Before 20, offload's host tests have
# x86_64-pc-linux-gnu written into them, and fail if the compiler's own triple differs.
hosts:
  - {when: x86_64 llvm<20, backend: X86, triple: x86_64-pc-linux-gnu}
  - {when: x86_64, backend: X86, triple: x86_64-unknown-linux-gnu}
  - {when: aarch64, backend: AArch64, triple: aarch64-unknown-linux-gnu}
  - {when: ppc64le, backend: PowerPC, triple: powerpc64le-unknown-linux-gnu}
  - {when: riscv64, backend: RISCV, triple: riscv64-unknown-linux-gnu}
